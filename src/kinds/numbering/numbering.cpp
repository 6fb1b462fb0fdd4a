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

// Copies of one node lie on the surfaces of their elements, and do not fill an element. Only a mesh
// whose ids break one of those rules shows that its zeros are marks.
bool zero_marks_unshared(int lx, std::span<const std::int64_t> ids, ZeroId stated) {
  if (stated != ZeroId::unstated) return stated == ZeroId::unshared;
  const std::int64_t zeros = std::ranges::count(ids, 0);
  if (zeros <= 1) return false;
  const auto is_inner = [lx](std::size_t index) {
    return index % lx != 0 && (index + 1) % lx != 0;
  };
  const std::size_t element_points = std::size_t{1} * lx * lx * lx;
  for (std::size_t first = 0; first < ids.size(); first += element_points) {
    const std::span<const std::int64_t> element = ids.subspan(first, element_points);
    if (std::ranges::max(element) == 0) return true;
    for (std::size_t q = 0; q < element_points; ++q) {
      if (element[q] == 0 && is_inner(q) && is_inner(q / lx) && is_inner(q / lx / lx)) return true;
    }
  }
  fail(SEMTUNE_BAD_ARGUMENT,
       "{} points have the id 0, which may be one node, in ids that count from 0, or mark points "
       "that no element shares, as for gslib. Say which: SEMTUNE_ZERO_IS_NODE or "
       "SEMTUNE_ZERO_IS_UNSHARED, to semtune_numbering_create_with in C and as `zero` in Fortran; "
       "Zero::node or Zero::unshared in C++; zero=\"node\" or zero=\"unshared\" in Python",
       zeros);
}

// Gives each point the first point that has its id. The table is open and holds only points, since
// a standard map would take several times the memory, and far longer than the rest.
std::vector<std::int32_t> first_points(std::span<const std::int64_t> ids, bool zero_is_mark) {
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
      if (zero_is_mark && ids[q] == 0) continue;
      std::size_t slot = slots[q - start];
      while (table[slot] >= 0 && ids[table[slot]] != ids[q]) slot = (slot + 1) & (table.size() - 1);
      if (table[slot] < 0) table[slot] = first[q];
      first[q] = table[slot];
    }
  }
  return first;
}

// Holds what is known of a node while the nodes are sorted. It is found by the node's first point,
// and has both numbers side by side, since that look-up often misses the cache.
struct Tally {
  std::int32_t points = 0;  // how many it has, and in the end where the next of them goes
  std::int32_t place = 0;   // its last element, then its bin, and in the end its number
};

}  // namespace

int size_group_of(std::size_t points) {
  return std::min(size_groups - 1, static_cast<int>(std::bit_width(points - 1)));
}

Numbering::Numbering(int lx, std::int64_t elements, const std::int64_t* ids, ZeroId zero)
    : lx_(lx), elements_(elements) {
  const auto count = static_cast<std::int32_t>(checked_points(lx, elements, ids));
  const bool zero_is_mark = zero_marks_unshared(lx, {ids, ids + count}, zero);
  node_of_point_ = first_points({ids, ids + count}, zero_is_mark);

  std::vector<Tally> tallies(count);
  const int element_points = lx * lx * lx;
  for (std::int32_t q = 0; q < count; ++q) {
    Tally& tally = tallies[node_of_point_[q]];
    tally = {.points = tally.points + 1, .place = q / element_points};
  }
  const auto for_each_node = [&](const auto& body) {
    for (std::int32_t first = 0; first < count; ++first) {
      if (node_of_point_[first] == first) body(tallies[first], ids[first]);
    }
  };

  std::vector<std::int32_t> next_in_bin(elements * size_groups + 1);
  for_each_node([&](Tally& tally, std::int64_t /*id*/) {
    tally.place = tally.place * size_groups + size_group_of(tally.points);
    ++next_in_bin[tally.place + 1];
  });
  std::partial_sum(next_in_bin.begin(), next_in_bin.end(), next_in_bin.begin());
  ids_.resize(next_in_bin.back());
  starts_.resize(ids_.size() + 1);
  for_each_node([&](Tally& tally, std::int64_t id) {
    tally.place = next_in_bin[tally.place]++;
    ids_[tally.place] = zero_is_mark && id == 0 ? no_id : id;
    starts_[tally.place + 1] = tally.points;
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for_each_node([&](Tally& tally, std::int64_t /*id*/) { tally.points = starts_[tally.place]; });
  points_.resize(count);
  for (std::int32_t q = 0; q < count; ++q) {
    Tally& tally = tallies[node_of_point_[q]];
    node_of_point_[q] = tally.place;
    points_[tally.points++] = q;
  }
}

}  // namespace semtune::core
