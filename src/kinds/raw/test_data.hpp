#pragma once

#include "kinds/raw/problem.hpp"

namespace semtune::core {

// Runs the reference at the problem's sizes, and at odd ones. Throws if it fails.
std::unique_ptr<TestData> make_raw_test_data(const RawProblem& problem, const BuildTools& tools);

}  // namespace semtune::core
