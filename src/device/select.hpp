#pragma once

#include "model/keywords.hpp"

namespace semtune::core {

// Makes one GPU this thread's current one, for open_device to take. The number counts round the
// GPUs that the process sees, so a task's rank on its host will do. Does nothing where there is no
// GPU, since open_device says why. This is for a command: a library leaves that choice to its
// caller.
void select_gpu(Backend backend, int number);

}  // namespace semtune::core
