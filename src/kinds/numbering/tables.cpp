#include "kinds/numbering/tables.hpp"

#include <array>

#include "model/reals.hpp"

namespace semtune::core {

std::string sum_table(std::int64_t count,
                      const std::function<std::span<const std::int32_t>(std::int64_t)>& places_of) {
  std::vector<std::int32_t> table((2 * count + 3) / 4 * 4, -1);
  for (std::int64_t n = 0; n < count; ++n) {
    const std::span<const std::int32_t> places = places_of(n);
    table[2 * n] = places[0];
    std::size_t link = 2 * n + 1;
    if (places.size() == 2) table[link] = places[1];
    for (std::size_t first = 1; places.size() > 2 && first < places.size(); first += 3) {
      table[link] = -2 - static_cast<std::int32_t>(table.size() / 4);
      for (std::size_t q = first; q < first + 3; ++q)
        table.push_back(q < places.size() ? places[q] : -1);
      link = table.size();
      table.push_back(-1);
    }
  }
  return raw_bytes_of(table);
}

int tile_elements(int lx) { return std::max(1, 512 / (lx * lx * lx)); }

std::vector<std::string> group_tables(const Numbering& numbering) {
  constexpr std::size_t lists = size_groups - 1;
  const int lx = numbering.lx();
  const std::int64_t tile_points = std::int64_t{tile_elements(lx)} * lx * lx * lx;
  const std::int64_t tiles = (numbering.points() + tile_points - 1) / tile_points;
  std::array<std::vector<std::int32_t>, lists> entries;
  std::vector<std::int32_t> large_points;
  std::vector<std::int32_t> starts;
  const auto start_tiles_up_to = [&](std::int64_t tile) {
    while (std::cmp_less_equal(starts.size() / lists, tile)) {
      for (const auto& list : entries) starts.push_back(static_cast<std::int32_t>(list.size()));
    }
  };
  for (std::int64_t node = 0; node < numbering.nodes(); ++node) {
    const std::span<const std::int32_t> points = numbering.points_of(node);
    if (points.size() == 1) continue;
    start_tiles_up_to(points.back() / tile_points);
    const unsigned group = size_group_of(points.size());
    std::vector<std::int32_t>& list = entries[group - 1];
    if (group == lists) {
      list.push_back(static_cast<std::int32_t>(large_points.size()));
      large_points.insert(large_points.end(), points.begin(), points.end());
      list.push_back(static_cast<std::int32_t>(large_points.size()));
    } else {
      for (std::size_t q = 0; q < (1U << group); ++q)
        list.push_back(q < points.size() ? points[q] : -1);
    }
  }
  start_tiles_up_to(tiles);

  // The large nodes' points come first, so that their entries need no correction. Each list is
  // aligned for the widest load.
  std::vector<std::int32_t> table = std::move(large_points);
  for (std::size_t list = 0; list < lists; ++list) {
    table.resize((table.size() + 3) / 4 * 4);
    for (std::size_t n = list; n < starts.size(); n += lists)
      starts[n] += static_cast<std::int32_t>(table.size());
    table.insert(table.end(), entries[list].begin(), entries[list].end());
  }
  return {raw_bytes_of(starts), raw_bytes_of(table)};
}

}  // namespace semtune::core
