#include "machine.hpp"

#include <cstdlib>

#include "support/text.hpp"

namespace hip_on_cpu {

Machine& machine() {
  static Machine instance;
  return instance;
}

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

// Debian's headers are of a release that cannot capture a module's launch.
int version() {
  return static_cast<int>(setting("HIP_ON_CPU_VERSION", std::max(HIP_VERSION, 50300000)));
}

std::string target_id() {
  const std::string id = semtune::core::environment("HIP_ON_CPU_ARCH");
  return id.empty() ? "gfx90a:sramecc+:xnack-" : id;
}

const Processor& processor() {
  const Processor* found = processor_named(target_id());
  if (found == nullptr) std::abort();
  return *found;
}

std::int64_t setting(const std::string& variable, std::int64_t fallback) {
  return semtune::core::parse_integer(semtune::core::environment(variable)).value_or(fallback);
}

std::size_t Machine::free_bytes() const {
  std::size_t bytes = setting("HIP_ON_CPU_MEMORY", 1 << 30);
  for (const auto& [memory, size] : allocations) bytes -= std::min(bytes, size);
  return bytes;
}

bool Machine::holds(const void* memory, std::size_t bytes) const {
  const auto* first = static_cast<const char*>(memory);
  auto after = allocations.upper_bound(first);
  if (after == allocations.begin()) return false;
  const auto& [begin, size] = *--after;
  return first + bytes <= begin + size;
}

hipError_t call(Kind kind, const std::function<hipError_t()>& work) {
  Machine& state = machine();
  const std::scoped_lock lock(state.mutex);
  hipError_t status = hipErrorUnknown;
  if (state.control.calls++ == state.control.fail_at) {
    if (kind == Kind::release) static_cast<void>(work());
  } else if (kind != Kind::plain && state.capture.stream != nullptr &&
             this_thread().capture_mode != hipStreamCaptureModeRelaxed) {
    state.capture.spoilt = true;
    status = hipErrorStreamCaptureUnsupported;
  } else {
    status = work();
  }
  if (status != hipSuccess) this_thread().last_error = status;
  return status;
}

}  // namespace hip_on_cpu

hip_on_cpu::Control* hip_on_cpu_control() { return &hip_on_cpu::machine().control; }
