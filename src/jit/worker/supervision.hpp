#pragma once

#include <sys/types.h>

#include <functional>

namespace semtune::core {

// Does the work in a child process that has a TMPDIR of its own, and then ends this process as that
// one ended. If the caller dies first, or the time runs out, the child is killed with all that it
// has started. Either way the folder is removed.
[[noreturn]] void supervise(pid_t caller, unsigned seconds_allowed,
                            const std::function<int()>& work);

}  // namespace semtune::core
