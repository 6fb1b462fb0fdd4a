#pragma once

#include "kinds/join/problem.hpp"

namespace semtune::core {

// On the tuner's own meshes.
std::unique_ptr<TestData> make_join_test_data(const JoinProblem& problem);

// On one mesh, whose buffer has the nodes with these ids.
std::unique_ptr<TestData> make_join_test_data(const JoinOperator& op, const Signature& signature,
                                              const Numbering& numbering, const SharedIds& shared);

}  // namespace semtune::core
