// The faces of a numbering's elements.
#pragma once

#include "kinds/numbering/numbering.hpp"

namespace semtune::core {

// Reads the caller's pairs of element and face. Throws if one is not in the numbering.
std::vector<Face> faces_from(const Numbering& numbering, std::int64_t count,
                             const std::int64_t* pairs);

// Lists those that have no neighbour on any rank, in ascending order.
std::vector<Face> boundary_faces(const Numbering& numbering);

// Numbers faces into the same nodes, so that they face outwards.
Numbering numbering_of_faces(const Numbering& numbering, const std::vector<Face>& faces);

}  // namespace semtune::core
