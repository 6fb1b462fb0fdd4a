// Finds the vertices, edges and faces that the elements of a mesh share, from their vertices alone.
#pragma once

#include "model/element_size.hpp"
#include "support/index_table.hpp"
#include "support/keywords.hpp"

namespace semtune::core {

enum class VertexOrder : std::uint8_t { tensor, vtk };
inline Words words(VertexOrder /*tag*/) { return {"tensor", "vtk"}; }

// An element has three parts along each direction: its low end, its inside and its high end. So a
// hexahedron's 27 parts are its vertices, edges, faces and inside, and count with r fastest.
class Topology {
 public:
  // `corners` has a key below `keys` for each vertex of each element, in tensor order. Throws if
  // they describe no mesh. The message takes elements' numbers from `labels`, unless that is null.
  Topology(int dim, IndexTable corners, std::int64_t keys, const std::int64_t* labels = nullptr);

  // The same, from the caller's ids.
  static Topology of(int dim, std::span<const std::int64_t> vertices, VertexOrder order,
                     const std::int64_t* labels);

  // Points that are one node get the same key, which is below the number of points.
  [[nodiscard]] IndexTable key_of_point(int lx) const;

  // Says for each face of each element whether another element has it too.
  [[nodiscard]] std::vector<bool> joined_faces() const;

 private:
  class Joiner;

  int dim_;
  int parts_;
  std::int64_t elements_;
  IndexTable corners_;
  IndexTable first_;  // for each part of each element, the same part in the first element with it
};

}  // namespace semtune::core
