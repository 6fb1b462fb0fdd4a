#pragma once

#include <functional>

#include "cli/commands.hpp"
#include "tuner/fault_tracker.hpp"

namespace semtune::cli {

// The work for one problem. It adds its rows to the list, which is printed even if it then throws.
using SupervisedWork =
    std::function<void(const Task&, Progress&, const core::FaultTracker&, Rows&)>;

// As for_each_task, but in a child process. If a kernel faults there, a new child takes that task
// up again without the kernel. Call it before anything has started a thread or a GPU runtime. Only
// this process returns, with the exit status and with the rows of every task that was finished.
int for_each_task_supervised(const std::vector<Task>& tasks, const SupervisedWork& work,
                             Rows& rows);

}  // namespace semtune::cli
