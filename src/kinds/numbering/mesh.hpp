// The meshes on which a kernel that reads through a numbering is tested: the tuner's and the
// caller's.
#pragma once

#include "kinds/numbering/numbering.hpp"
#include "kinds/problem.hpp"
#include "model/problem_spec.hpp"

namespace semtune::core {

// A box is periodic, and has exactly lx - 1 nodes per element along each direction, for any number
// of elements. An irregular mesh differs with `seed`, and has nodes with no point.
SharedNumbering make_test_mesh(ElementSize size, std::int64_t elements, TestMesh shape,
                               unsigned seed = 0);

// A size at which an irregular mesh fills several blocks of any kernel.
TestSize irregular_test_size(ElementSize size);

// The part of a caller's mesh on which a plan is checked: all of a small one, or else a few runs of
// its elements. A check of it all would take seconds. An element has `element_points` in the
// kernel.
SharedNumbering part_to_check(const SharedNumbering& mesh, int element_points);

// The extent of an array with one value per node, as it is on a box.
inline Extent per_node_extent(ElementSize size) {
  return {.values = ElementSize{.lx = size.lx - 1, .dim = size.dim}.points()};
}

// Adds this many tables to the problem's signature.
void add_tables(Problem& problem, std::size_t tables);

// Throws if the numbering is for other elements. `whose` says where it was set.
void require_size(const SharedNumbering& numbering, ElementSize size, std::string_view whose);

// Fills in the extents of the plan's tables that do not grow with the elements, and takes them
// over.
Binding with_tables(Signature signature, std::vector<IndexTable> tables, std::int64_t count);

}  // namespace semtune::core
