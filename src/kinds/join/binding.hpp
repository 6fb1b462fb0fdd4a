#pragma once

#include "kinds/join/problem.hpp"

namespace semtune::core {

// The node of each id. Throws if one is not in the numbering.
std::vector<std::int32_t> nodes_with_ids(const Numbering& numbering, const SharedIds& ids);

// The tables and extents of an operator on one mesh.
Binding bind_join(const JoinOperator& op, Signature signature, const Numbering& numbering,
                  const Buffer& buffer);

}  // namespace semtune::core
