#include "kinds/numbering/numbering.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "model/parameters.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

std::int64_t checked_points(int lx, std::int64_t elements, const std::int64_t* ids) {
  check_lx(lx);
  const std::int64_t most = max_numbered_points / (lx * lx * lx);
  if (elements < 0 || elements > most) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the element count is {}, but a numbering at lx {} takes from 0 to {}", elements, lx,
         most);
  }
  if (elements == 0) return 0;
  if (ids == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "ids is null");
  const std::int64_t points = elements * lx * lx * lx;
  const std::int64_t* const negative =
      std::find_if(ids, ids + points, [](std::int64_t id) { return id < 0; });
  if (negative != ids + points)
    fail(SEMTUNE_BAD_ARGUMENT, "ids[{}] is {}, but an id must not be negative", negative - ids,
         *negative);
  return points;
}

// Gives each point the first point that has its id. The table is open and holds only points, since
// a standard map would take several times the memory, and far longer than the rest.
std::vector<std::int32_t> first_points(std::span<const std::int64_t> ids) {
  constexpr std::size_t batch = 64;
  std::vector<std::int32_t> table(std::bit_ceil(ids.size() * 3 / 2 + 1), -1);
  std::vector<std::int32_t> first(ids.size());
  for (std::size_t start = 0; start < ids.size(); start += batch) {
    const std::size_t end = std::min(ids.size(), start + batch);
    // Nearly every look-up misses the cache, so a batch of them is asked for at once.
    std::array<std::size_t, batch> slots{};
    for (std::size_t q = start; q < end; ++q) {
      slots[q - start] = hash_of_integer(ids[q]) & (table.size() - 1);
      __builtin_prefetch(&table[slots[q - start]]);
    }
    for (std::size_t q = start; q < end; ++q) {
      first[q] = static_cast<std::int32_t>(q);
      if (ids[q] == 0) continue;
      std::size_t slot = slots[q - start];
      while (table[slot] >= 0 && ids[table[slot]] != ids[q]) slot = (slot + 1) & (table.size() - 1);
      if (table[slot] < 0) table[slot] = first[q];
      first[q] = table[slot];
    }
  }
  return first;
}

}  // namespace

int size_group_of(std::size_t points) {
  return std::min(size_groups - 1, static_cast<int>(std::bit_width(points - 1)));
}

Numbering::Numbering(int lx, std::int64_t elements, const std::int64_t* ids)
    : lx_(lx), elements_(elements) {
  const auto count = static_cast<std::int32_t>(checked_points(lx, elements, ids));
  node_of_point_ = first_points({ids, ids + count});

  // These two are indexed by a node's first point. The second ends up as the node's number.
  std::vector<std::int32_t> sizes(count);
  std::vector<std::int32_t> place(count);
  const int element_points = lx * lx * lx;
  for (std::int32_t q = 0; q < count; ++q) {
    ++sizes[node_of_point_[q]];
    place[node_of_point_[q]] = q / element_points;
  }
  std::vector<std::int32_t> next_in_bin(elements * size_groups + 1);
  for (std::int32_t q = 0; q < count; ++q) {
    if (sizes[q] == 0) continue;
    place[q] = place[q] * size_groups + size_group_of(sizes[q]);
    ++next_in_bin[place[q] + 1];
  }
  std::partial_sum(next_in_bin.begin(), next_in_bin.end(), next_in_bin.begin());
  ids_.resize(next_in_bin.back());
  starts_.resize(ids_.size() + 1);
  for (std::int32_t q = 0; q < count; ++q) {
    if (sizes[q] == 0) continue;
    place[q] = next_in_bin[place[q]]++;
    ids_[place[q]] = ids[q];
    starts_[place[q] + 1] = std::exchange(sizes[q], 0);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  points_.resize(count);
  for (std::int32_t q = 0; q < count; ++q) {
    const std::int32_t first = node_of_point_[q];
    node_of_point_[q] = place[first];
    points_[starts_[place[first]] + sizes[first]++] = q;
  }
}

}  // namespace semtune::core
