#pragma once

#include <functional>
#include <new>
#include <set>
#include <string>

#include "support/error.hpp"

namespace semtune::core {

// Tells a supervisor in another process which kernel is running. A kernel that faults takes the GPU
// context or the process with it, and the supervisor can then start again without that kernel.
struct FaultTracker {
  // It gets an empty name when the kernel has finished. It is not set if there is no supervisor.
  std::function<void(const std::string& kernel)> note_running;
  std::set<std::string> faulted;  // in earlier processes

  // If the work throws, the supervisor still sees the kernel as running, unless memory ran out.
  void run(const std::string& kernel, const std::function<void()>& work) const {
    if (!note_running) return work();
    note_running(kernel);
    try {
      work();
    } catch (const Error& error) {
      if (error.status() == SEMTUNE_NO_MEMORY) note_running("");
      throw;
    } catch (const std::bad_alloc&) {
      note_running("");
      throw;
    }
    note_running("");
  }
};

}  // namespace semtune::core
