#include "kinds/numbering/tables.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "support/parallel.hpp"

namespace semtune::core {
namespace {

std::int64_t whole_chunks(std::int64_t length) { return (length + 3) / 4 * 4; }

// Writes the entry of sum n, and its chunks from `next`. Returns the place after those.
std::int64_t write_sum(const IndexTable& table, std::int64_t n,
                       std::span<const std::int32_t> places, std::int64_t next) {
  const auto place = [&](std::size_t q) { return q < places.size() ? places[q] : -1; };
  table[2 * n] = place(0);
  std::int32_t* link = &table[2 * n + 1];
  *link = place(1);
  for (std::size_t first = 1; places.size() > 2 && first < places.size(); first += 3) {
    *link = -2 - static_cast<std::int32_t>(next / 4);
    for (std::size_t q = first; q < first + 3; ++q) table[next++] = place(q);
    *(link = &table[next++]) = -1;
  }
  return next;
}

// Says where the next entry of each of the four lists goes, and then the next point of a large
// node. The lists are numbered by their size group, less one.
constexpr std::size_t list_count = size_groups - 1;
using ListEnds = std::array<std::int32_t, list_count + 1>;

// Without a table, it only moves the ends.
void add_group(std::span<const std::int32_t> points, ListEnds& ends, std::int32_t* table) {
  const auto append = [&](std::size_t list, std::int32_t value) {
    if (table != nullptr) table[ends[list]] = value;
    ++ends[list];
  };
  const unsigned group = size_group_of(points.size());
  if (group == list_count) {
    append(group - 1, ends[list_count]);
    for (const std::int32_t point : points) append(list_count, point);
    append(group - 1, ends[list_count]);
  } else if (group > 0) {
    for (std::size_t q = 0; q < (1U << group); ++q)
      append(group - 1, q < points.size() ? points[q] : -1);
  }
}

// Says where each range's sums start in a table, from `first` on. The last entry is where they end.
template <class RoomFor>
std::vector<std::int64_t> starts_of(const Ranges& ranges, std::int64_t first,
                                    const RoomFor& room_for) {
  std::vector<std::int64_t> starts(ranges.count() + 1, first);
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::int64_t room = 0;
    for (std::int64_t n = begin; n < end; ++n) room += room_for(n);
    starts[range + 1] = room;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

}  // namespace

IndexTable sum_table(std::int64_t count, const PlacesOf& places_of) {
  const Ranges ranges(count);
  const auto starts = starts_of(ranges, whole_chunks(2 * count), [&](std::int64_t n) {
    const std::int64_t places = std::ssize(places_of(n));
    return places > 2 ? 4 * ((places + 1) / 3) : 0;
  });
  const IndexTable table(starts.back());
  std::fill(table.begin() + 2 * count, table.begin() + starts.front(), -1);
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::int64_t next = starts[range];
    for (std::int64_t n = begin; n < end; ++n) next = write_sum(table, n, places_of(n), next);
  });
  return table;
}

IndexTable row_table(std::int64_t count, const PlacesOf& places_of) {
  const Ranges ranges(count);
  const auto starts =
      starts_of(ranges, count + 1, [&](std::int64_t n) { return std::ssize(places_of(n)); });
  const IndexTable table(starts.back());
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::int32_t* next = table.begin() + starts[range];
    for (std::int64_t n = begin; n < end; ++n) {
      table[n] = static_cast<std::int32_t>(next - table.begin());
      next = std::ranges::copy(places_of(n), next).out;
    }
  });
  table[count] = static_cast<std::int32_t>(table.size());
  return table;
}

int tile_elements(ElementSize size) { return std::max(1, 512 / size.points()); }

std::vector<IndexTable> group_tables(const Numbering& numbering) {
  const ElementSize size = numbering.element_size();
  const std::int64_t tile_points = std::int64_t{tile_elements(size)} * size.points();
  const std::int64_t tiles = (numbering.points() + tile_points - 1) / tile_points;
  const IndexTable nodes = numbering.nodes_in_order_of_use();
  const IndexTable starts((tiles + 1) * std::int64_t{list_count});
  const auto last_point = [&](std::int32_t node) { return numbering.points_of(node).back(); };

  // The tiles are gone through twice: to count their entries, and then to write them.
  const Ranges ranges(tiles, numbering.points());
  std::vector<ListEnds> ends(ranges.count());
  const auto add_groups = [&](std::int32_t* table) {
    ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
      ListEnds own = ends[range];
      const std::int32_t* node =
          std::ranges::lower_bound(nodes, begin * tile_points, {}, last_point);
      for (std::int64_t tile = begin; tile < end; ++tile) {
        std::copy_n(own.begin(), list_count, &starts[tile * list_count]);
        for (; node != nodes.end() && last_point(*node) < (tile + 1) * tile_points; ++node)
          add_group(numbering.points_of(*node), own, table);
      }
      ends[range] = own;
    });
  };
  add_groups(nullptr);

  // The large nodes' points come first. Each list is aligned for the widest load.
  std::int32_t length = 0;
  for (const std::size_t list : {4, 0, 1, 2, 3}) {
    length = static_cast<std::int32_t>(whole_chunks(length));
    for (ListEnds& own : ends) length += std::exchange(own[list], length);
  }
  const IndexTable table(length);
  add_groups(table.begin());
  std::copy_n(ends.back().begin(), list_count, &starts[tiles * list_count]);
  return {starts, table};
}

}  // namespace semtune::core
