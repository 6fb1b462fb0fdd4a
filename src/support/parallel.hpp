#pragma once

#include <cstddef>
#include <functional>

namespace semtune::core {

// Runs task(0) to task(count - 1), as many at a time as the job has cores, and passes on the first
// exception. The tasks, and the processes that they start, may use all of those cores.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace semtune::core
