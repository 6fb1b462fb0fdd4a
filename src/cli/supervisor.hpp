#pragma once

#include <functional>

#include "tuner/watch.hpp"

namespace semtune::cli {

// Does the work in a child process, and again without each kernel that faults there. Call it before
// anything has started a thread or a GPU runtime. Both processes return, with their exit status.
int supervised(const std::function<int(const core::Watch&)>& work);

// In the child: if an error has come out of a watched kernel, leaves the rest to a new child.
void leave_if_a_kernel_faulted();

}  // namespace semtune::cli
