// The meshes on which a kernel that reads through a numbering is tested: the tuner's and the
// caller's.
#pragma once

#include "kinds/numbering/numbering.hpp"
#include "kinds/problem.hpp"
#include "model/problem_spec.hpp"

namespace semtune::core {

using SharedNumbering = std::shared_ptr<const Numbering>;

// A box is periodic, and has exactly (lx - 1)³ nodes per element for any number of elements.
SharedNumbering make_test_mesh(int lx, std::int64_t elements, TestMesh shape);

// A size at which an irregular mesh fills several blocks of any kernel.
TestSize irregular_test_size(int lx);

// The extent of an array with one value per node, as it is on a box.
inline Extent per_node_extent(int lx) {
  return {.values = std::int64_t{lx - 1} * (lx - 1) * (lx - 1)};
}

// Adds this many tables to the problem's signature, and gives it the caller's numbering, if there
// is one. Throws if that is for another lx.
void tie_to_numbering(Problem& problem, const ProblemSpec& spec, int tables);

// Fills in the extents of the plan's tables that do not grow with the elements, and takes their
// bytes over.
Binding with_tables(Signature signature, std::vector<std::string> tables, std::int64_t count);

}  // namespace semtune::core
