#pragma once

#include <functional>
#include <set>
#include <string>

namespace semtune::core {

// A kernel that faults takes the GPU context, or the process, with it. This lets a supervisor in
// another process learn which it was, and start again without it. Kernels go by `title: strategy`.
struct Watch {
  std::function<void(const std::string& kernel)> running;  // an empty name when it has finished
  std::set<std::string> faulted;
};

}  // namespace semtune::core
