#include "kinds/numbering/groups.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

// Finds the points whose keys lie in a range. Keys follow their points in most meshes, so most
// stretches of points can be passed over.
class KeyFinder {
 public:
  explicit KeyFinder(const IndexTable& keys)
      : keys_(keys), bounds_((keys.size() + stretch - 1) / stretch) {
    Ranges(std::ssize(bounds_), std::ssize(keys)).run([&](auto /*range*/, auto begin, auto end) {
      for (std::int64_t n = begin; n < end; ++n) {
        Bounds bounds;
        for (const std::int32_t key : keys_in(n))
          bounds = {.least = std::min(bounds.least, key), .most = std::max(bounds.most, key)};
        bounds_[n] = bounds;
      }
    });
  }

  // Calls body(key, point), in ascending order of the points.
  template <class Body>
  void for_each_point(std::int64_t begin, std::int64_t end, const Body& body) const {
    std::array<std::int32_t, stretch> found{};
    for (std::size_t n = 0; n < bounds_.size(); ++n) {
      if (bounds_[n].most < begin || bounds_[n].least >= end) continue;
      // The points are picked without a branch, which a shuffled mesh would often mispredict.
      std::size_t count = 0;
      auto point = static_cast<std::int32_t>(n * stretch);
      for (const std::int32_t key : keys_in(n)) {
        found[count] = point++;
        count += static_cast<std::uint64_t>(key - begin) < static_cast<std::uint64_t>(end - begin)
                     ? 1
                     : 0;
      }
      for (const std::int32_t one : std::span(found).first(count)) body(keys_[one], one);
    }
  }

 private:
  static constexpr std::size_t stretch = 1024;

  // Bounds the keys of one stretch.
  struct Bounds {
    std::int32_t least = INT32_MAX;
    std::int32_t most = 0;
  };

  [[nodiscard]] std::span<const std::int32_t> keys_in(std::size_t n) const {
    return {keys_.begin() + n * stretch, std::min(stretch, keys_.size() - n * stretch)};
  }

  const IndexTable& keys_;
  std::vector<Bounds> bounds_;
};

// The table is open and holds only points, since a standard map would take several times the
// memory, and far longer than the rest.
void find_first_among(std::span<const std::int32_t> points, std::span<const std::int64_t> ids,
                      const IndexTable& first) {
  constexpr std::size_t batch = 64;
  const IndexTable table(static_cast<std::int64_t>(std::bit_ceil(points.size() * 3 / 2 + 1)));
  std::ranges::fill(table, -1);
  for (std::size_t start = 0; start < points.size(); start += batch) {
    const std::span some = points.subspan(start, std::min(batch, points.size() - start));
    // Nearly every look-up misses the cache, so a batch of them is asked for at once.
    std::array<std::size_t, batch> slots{};
    for (std::size_t n = 0; n < some.size(); ++n) {
      slots[n] = hash_of_integer(ids[some[n]]) & (table.size() - 1);
      __builtin_prefetch(&table[slots[n]]);
    }
    for (std::size_t n = 0; n < some.size(); ++n) {
      std::size_t slot = slots[n];
      while (table[slot] >= 0 && ids[table[slot]] != ids[some[n]])
        slot = (slot + 1) & (table.size() - 1);
      if (table[slot] < 0) table[slot] = some[n];
      first[some[n]] = table[slot];
    }
  }
}

}  // namespace

// Each thread owns a range of the keys, so that no two write to the same place. While the points
// are placed, starts[key + 1] says where the key's next one goes.
PointGroups::PointGroups(const IndexTable& key_of_point, std::int64_t keys)
    : starts(keys + 1), points(std::ssize(key_of_point)) {
  const KeyFinder finder(key_of_point);
  const Ranges ranges(keys, std::ssize(key_of_point));
  std::int32_t* const next = starts.begin() + 1;
  std::vector<std::int32_t> before(ranges.count());
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::fill(next + begin, next + end, 0);
    finder.for_each_point(begin, end,
                          [&](std::int32_t key, std::int32_t /*point*/) { ++next[key]; });
    before[range] = std::reduce(next + begin, next + end);
  });
  std::exclusive_scan(before.begin(), before.end(), before.begin(), starts[0] = 0);
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::exclusive_scan(next + begin, next + end, next + begin, before[range]);
    finder.for_each_point(
        begin, end, [&](std::int32_t key, std::int32_t point) { points[next[key]++] = point; });
  });
}

// The points are first put into bins by their ids, so that each bin's table fits a cache. Ids that
// differ only in their last bits share a bin, since their points are often neighbours.
IndexTable first_points(std::span<const std::int64_t> ids, bool zero_is_mark) {
  const std::int64_t bins = 1 + std::ssize(ids) / 50000;
  const IndexTable first(std::ssize(ids));
  Ranges(std::ssize(ids)).run([&](auto /*range*/, auto begin, auto end) {
    for (std::int64_t q = begin; q < end; ++q) {
      const std::uint64_t hash = hash_of_integer(ids[q] / 256) >> 32U;
      first[q] = static_cast<std::int32_t>(zero_is_mark && ids[q] == 0 ? bins : hash * bins >> 32U);
    }
  });
  const PointGroups binned(first, bins + 1);
  Ranges(bins, std::ssize(ids)).run([&](auto /*range*/, auto begin, auto end) {
    for (std::int64_t bin = begin; bin < end; ++bin) find_first_among(binned.of(bin), ids, first);
  });
  for (const std::int32_t point : binned.of(bins)) first[point] = point;
  return first;
}

int size_group_of(std::size_t points) {
  return std::min(size_groups - 1, static_cast<int>(std::bit_width(points - 1)));
}

IndexTable keys_in_order_of_use(const IndexTable& key_of_point, const PointGroups& groups,
                                int element_points) {
  const Ranges ranges(std::ssize(key_of_point) / element_points, std::ssize(key_of_point));
  // A range's keys wait at the place of its first point, until it is known how many come before.
  const IndexTable waiting(std::ssize(key_of_point));
  std::vector<std::int64_t> before(ranges.count() + 1);
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t end) {
    std::int32_t* next = waiting.begin() + begin * element_points;
    std::array<std::vector<std::int32_t>, size_groups> firsts;
    for (std::int64_t element = begin; element < end; ++element) {
      for (std::int64_t q = element * element_points; q < (element + 1) * element_points; ++q) {
        const std::span<const std::int32_t> points = groups.of(key_of_point[q]);
        if (points.back() == q) firsts[size_group_of(points.size())].push_back(points.front());
      }
      for (std::vector<std::int32_t>& group : firsts) {
        if (!std::ranges::is_sorted(group)) std::ranges::sort(group);
        for (const std::int32_t first : group) *next++ = key_of_point[first];
        group.clear();
      }
    }
    before[range + 1] = next - (waiting.begin() + begin * element_points);
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  const IndexTable keys(before.back());
  ranges.run([&](std::size_t range, std::int64_t begin, std::int64_t /*end*/) {
    std::copy_n(waiting.begin() + begin * element_points, before[range + 1] - before[range],
                keys.begin() + before[range]);
  });
  return keys;
}

}  // namespace semtune::core
