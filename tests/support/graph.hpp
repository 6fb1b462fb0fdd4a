#pragma once

#include "support/sandbox.hpp"

namespace semtune::test {

// Captures the work into a graph on the plan's GPU, launches that so many times, and waits.
void replay_as_graph(const Plan& plan, int times, const std::function<void(void* stream)>& work);

}  // namespace semtune::test
