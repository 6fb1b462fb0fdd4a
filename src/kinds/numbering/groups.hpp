// The steps from which a numbering is made. Each runs on all cores, with the same result on any.
#pragma once

#include "support/index_table.hpp"

namespace semtune::core {

// Lists the points that have each key, in ascending order.
struct PointGroups {
  IndexTable starts;  // of each key in `points`, and then the end
  IndexTable points;

  PointGroups() = default;
  PointGroups(const IndexTable& key_of_point, std::int64_t keys);

  [[nodiscard]] std::span<const std::int32_t> of(std::int64_t key) const {
    return {points.begin() + starts[key], points.begin() + starts[key + 1]};
  }
};

// Gives each point the first point that has its id. With `zero_is_mark`, the id 0 joins nothing.
IndexTable first_points(std::span<const std::int64_t> ids, bool zero_is_mark);

// Sorts nodes by their number of points: 0 for one, 1 for two, 2 for up to four, 3 for up to eight,
// and 4 for more.
constexpr int size_groups = 5;
int size_group_of(std::size_t points);

// Lists the keys that have a point, in the order that suits a kernel. A key belongs to the element
// of its last point, so that its other points have been through the cache when a kernel reaches it.
// Within an element, keys of one size group stand together, so that neighbouring threads do the
// same work, and then they follow their first points.
IndexTable keys_in_order_of_use(const IndexTable& key_of_point, const PointGroups& groups,
                                int element_points);

}  // namespace semtune::core
