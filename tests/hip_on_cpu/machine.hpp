// The state of the stand-in runtime, and the rules that all its calls follow.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "control.hpp"
#include "processors.hpp"

namespace hip_on_cpu {

struct Capture {
  hipStream_t stream = nullptr;  // null if there is none
  bool spoilt = false;
  std::vector<std::function<hipError_t()>> launches;
};

struct Machine {
  std::mutex mutex;
  Control control;
  std::map<const char*, std::size_t> allocations;
  std::multimap<const char*, std::size_t> symbols;  // in constant memory
  std::map<const void*, std::uint32_t> ids;
  Capture capture;
  bool faulted = false;  // for good, as a CUDA context is

  [[nodiscard]] std::size_t free_bytes() const;
  [[nodiscard]] bool holds(const void* memory, std::size_t bytes) const;
};

struct ThreadState {
  int device = 0;
  hipError_t last_error = hipSuccess;
  hipStreamCaptureMode capture_mode = hipStreamCaptureModeGlobal;
};

Machine& machine();
ThreadState& this_thread();

int version();
std::string target_id();
const Processor& processor();
std::int64_t setting(const std::string& variable, std::int64_t fallback);

// An `unsafe` call spoils a capture that is under way, unless the thread's mode is relaxed. A
// `release` does its work even when it is made to fail, so that the leaks which show are real.
enum class Kind : std::uint8_t { plain, unsafe, release };

// Counts the call, fails it on demand, and records its error.
hipError_t call(Kind kind, const std::function<hipError_t()>& work);

}  // namespace hip_on_cpu
