// What a test can ask of the stand-in runtime beyond HIP. These variables set it up:
//   HIP_ON_CPU_ARCH     the target id; gfx90a:sramecc+:xnack- if unset
//   HIP_ON_CPU_DEVICES  their number; 1 if unset
//   HIP_ON_CPU_MEMORY   bytes; 1 GiB if unset
//   HIP_ON_CPU_NAME     the device's model
//   HIP_ON_CPU_ORDER    forward, backward or shuffled
//   HIP_ON_CPU_VERSION  what hipRuntimeGetVersion says; some calls follow that release
//   HIP_ON_CPU_EDIT     "where|old|new": in a source that has `where`, the last `old` is replaced
// A source that has CRASH_THE_COMPILER or HANG_THE_COMPILER does that, and one with SPILL_HEAVILY
// reports scratch memory.
#pragma once

#include <string>

namespace hip_on_cpu {

struct Control {
  long calls = 0;
  long fail_at = -1;  // the call of this number fails
  int live_objects = 0;
  int live_modules = 0;
  long waits = 0;  // for a stream
  unsigned last_event_flags = 0;
  void* last_stream = nullptr;  // of a launch
  std::string last_argument;    // its bytes
};

}  // namespace hip_on_cpu

extern "C" hip_on_cpu::Control* hip_on_cpu_control();
