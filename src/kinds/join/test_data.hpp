#pragma once

#include "kinds/join/problem.hpp"

namespace semtune::core {

// On the tuner's own meshes.
std::unique_ptr<TestData> make_join_test_data(const JoinProblem& problem);

// On one mesh, whose buffer has these nodes.
std::unique_ptr<TestData> make_join_test_data(const JoinOperator& op, Binding binding,
                                              const Numbering& numbering,
                                              const std::vector<std::int32_t>& shared_nodes);

}  // namespace semtune::core
