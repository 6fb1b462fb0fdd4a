#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kinds/numbering/groups.hpp"
#include "kinds/numbering/topology.hpp"

namespace semtune::core {

// Kernels reach a point or a node by a 32-bit byte offset.
constexpr std::int64_t max_numbered_points = std::int64_t{1} << 29U;

// The values are those of semtune_zero.
enum class ZeroId : std::uint8_t { unstated, node, unshared };

// Names one face of an element. Faces count from 0, as r = -1, r = 1, s = -1 and so on.
struct Face {
  std::int64_t element = 0;
  int face = 0;
};

// Says what one rank's part of a mesh shares with the others.
struct OtherRanks {
  // The node at each place of the buffer, which has a stretch for each rank, this one included.
  std::vector<std::int32_t> nodes;
  std::optional<std::vector<Face>> faces;
};

// Says which points of a mesh are the same node.
class Numbering {
 public:
  static constexpr std::int64_t no_id = -1;

  // Equal ids are one node, and the nodes are put in their order of use. Throws if an id is
  // negative, a size is out of range, or the meaning of the id 0 is neither stated nor clear.
  Numbering(ElementSize size, std::int64_t elements, const std::int64_t* ids,
            ZeroId zero = ZeroId::unstated);

  // The nodes keep the caller's numbers, which are also their ids. Without a count, the largest is
  // the last. Throws if one is out of range. The integers have 32 or 64 bits.
  template <class Integer>
  static Numbering from_nodes(ElementSize size, std::int64_t elements, const Integer* node_of_point,
                              std::optional<std::int64_t> nodes = {});

  // Throws if the vertices describe no mesh. Topology says what `labels` is.
  static Numbering from_vertices(ElementSize size, std::int64_t elements,
                                 const std::int64_t* vertices, VertexOrder order,
                                 const std::int64_t* labels = nullptr);

  // Has the same nodes. Throws if one of those given is not among them.
  [[nodiscard]] Numbering with_other_ranks(std::span<const std::int64_t> shared_nodes,
                                           std::optional<std::vector<Face>> faces) const;

  // Has elements of one dimension less, in the same nodes.
  [[nodiscard]] Numbering surface(std::int64_t elements, const std::int32_t* node_of_point) const;

  // Has only these elements and their nodes, which keep their order and their ids.
  [[nodiscard]] Numbering part(std::span<const std::int64_t> elements) const;

  [[nodiscard]] ElementSize element_size() const { return size_; }
  [[nodiscard]] int lx() const { return size_.lx; }
  [[nodiscard]] std::int64_t elements() const { return points() / size_.points(); }
  [[nodiscard]] std::int64_t points() const { return std::ssize(node_of_point_); }
  [[nodiscard]] std::int64_t nodes() const { return std::ssize(groups_.starts) - 1; }

  [[nodiscard]] const IndexTable& node_of_point() const { return node_of_point_; }

  // It is null unless this is one rank's part of a mesh.
  [[nodiscard]] const std::shared_ptr<const OtherRanks>& other_ranks() const {
    return other_ranks_;
  }
  [[nodiscard]] bool is_surface_of_part() const { return is_surface_of_part_; }

  // It is no_id for a point that the id 0 has marked as unshared.
  [[nodiscard]] std::int64_t id_of(std::int64_t node) const {
    return ids_.empty() ? node : ids_[node];
  }

  // They are in ascending order, and there may be none.
  [[nodiscard]] std::span<const std::int32_t> points_of(std::int64_t node) const {
    return groups_.of(node);
  }

  [[nodiscard]] IndexTable nodes_in_order_of_use() const {
    return keys_in_order_of_use(node_of_point_, groups_, size_.points());
  }

 private:
  Numbering(ElementSize size, IndexTable node_of_point, std::int64_t nodes);
  explicit Numbering(ElementSize size) : size_(size) {}

  // Turns the points' keys into nodes, in their order of use. Returns each node's key.
  IndexTable number_by_use(IndexTable key_of_point, std::int64_t keys);

  ElementSize size_;
  IndexTable node_of_point_;
  PointGroups groups_;
  std::vector<std::int64_t> ids_;  // empty if they are the nodes' numbers
  std::shared_ptr<const OtherRanks> other_ranks_;
  bool is_surface_of_part_ = false;
};

using SharedNumbering = std::shared_ptr<const Numbering>;

}  // namespace semtune::core
