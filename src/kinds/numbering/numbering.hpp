#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace semtune::core {

// Kernels reach a point by a 32-bit byte offset.
constexpr std::int64_t max_numbered_points = std::int64_t{1} << 29U;

// The values are those of semtune_zero.
enum class ZeroId : std::uint8_t { unstated, node, unshared };

// Says which points of a mesh are the same node, and puts the nodes in order.
//
// A node belongs to the element of its last point, so that its other points have been through the
// cache when a kernel reaches it. Within an element, nodes with similar numbers of points stand
// together, so that neighbouring threads do the same work, and then they follow their first points.
class Numbering {
 public:
  static constexpr std::int64_t no_id = -1;

  // Equal ids are one node. Throws if an id is negative, a size is out of range, or the meaning of
  // the id 0 is neither stated nor clear.
  Numbering(int lx, std::int64_t elements, const std::int64_t* ids, ZeroId zero = ZeroId::unstated);

  [[nodiscard]] int lx() const { return lx_; }
  [[nodiscard]] std::int64_t elements() const { return elements_; }
  [[nodiscard]] std::int64_t points() const { return std::ssize(node_of_point_); }
  [[nodiscard]] std::int64_t nodes() const { return std::ssize(ids_); }

  [[nodiscard]] const std::vector<std::int32_t>& node_of_point() const { return node_of_point_; }
  // It is no_id for a point that the id 0 has marked as unshared.
  [[nodiscard]] std::int64_t id_of(std::int64_t node) const { return ids_[node]; }
  // They are in ascending order.
  [[nodiscard]] std::span<const std::int32_t> points_of(std::int64_t node) const {
    return {points_.data() + starts_[node], points_.data() + starts_[node + 1]};
  }

 private:
  int lx_;
  std::int64_t elements_;
  std::vector<std::int32_t> node_of_point_;
  std::vector<std::int64_t> ids_;
  std::vector<std::int32_t> starts_;  // of each node in points_, and then the end
  std::vector<std::int32_t> points_;
};

// Sorts nodes by their number of points: 0 for one, 1 for two, 2 for up to four, 3 for up to eight,
// and 4 for more.
constexpr int size_groups = 5;
int size_group_of(std::size_t points);

}  // namespace semtune::core
