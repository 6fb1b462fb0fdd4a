#pragma once

#include <functional>
#include <map>
#include <new>
#include <string>

#include "support/error.hpp"

namespace semtune::core {

// Tells a supervisor in another process which kernel is running. A kernel that faults or hangs
// takes the GPU context or the process with it, and the supervisor can then start again without
// that kernel.
struct FaultTracker {
  // It gets an empty name when the kernel has finished. It is not set if there is no supervisor.
  std::function<void(const std::string& kernel, double seconds_allowed)> note_running;
  std::map<std::string, std::string> faulted;  // in earlier processes, each with what it did

  // If the work throws, the supervisor still sees the kernel as running, unless memory ran out.
  void run(const std::string& kernel, double seconds_allowed,
           const std::function<void()>& work) const {
    if (!note_running) return work();
    note_running(kernel, seconds_allowed);
    try {
      work();
    } catch (const Error& error) {
      if (error.status() == SEMTUNE_NO_MEMORY) note_running("", 0);
      throw;
    } catch (const std::bad_alloc&) {
      note_running("", 0);
      throw;
    }
    note_running("", 0);
  }
};

}  // namespace semtune::core
