// Test data for an operator that reads through a numbering or a list of elements.
//
// A reference on a whole mesh would take longer than a tuning, and a user's operator may have no
// reference without a compiler. So the check has two steps. On a mesh with no shared node, the
// kernel must agree with the reference. On any other mesh, it must give the same bits as it does on
// that one, when plain loops have done the gathering for it, and then the sums to the nodes.
#pragma once

#include "kinds/pointwise/binding.hpp"

namespace semtune::core {

// `plain` is for the same operator without the numbering. With a list, it must expect element 0 to
// be left out.
std::unique_ptr<TestData> make_indexed_test_data(const IndexedOperator& indexed,
                                                 std::unique_ptr<TestData> plain);

std::unique_ptr<TestData> make_test_data_on_mesh(const IndexedOperator& indexed,
                                                 const Meshes& meshes);

}  // namespace semtune::core
