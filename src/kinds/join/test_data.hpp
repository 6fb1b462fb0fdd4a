#pragma once

#include "kinds/join/problem.hpp"

namespace semtune::core {

// On the tuner's own meshes.
std::unique_ptr<TestData> make_join_test_data(const JoinProblem& problem);

// On one mesh.
std::unique_ptr<TestData> make_join_test_data(const JoinOperator& op, const Signature& signature,
                                              const Numbering& numbering, const Buffer& buffer);

}  // namespace semtune::core
