// What the stand-in runtime and a kernel that it has loaded know of each other.
#pragma once

namespace hip_on_cpu {

struct Dimensions {
  unsigned x, y, z;
};

// What one lane shows the others in a cross-lane instruction.
struct Offer {
  double a, b;
  int bits;
  bool active;
};

struct Services {
  Dimensions thread, block, grid;
  void (*block_barrier)();
  // Waits for the wave's other lanes, and returns all their offers.
  const Offer* (*exchange)(Offer);
};

struct Image {
  const char* arch;
  const char* name;  // of the kernel
  int most_threads;
  char* lds_begin;
  char* lds_end;
  void (*run)(const Services*, const void* argument);
  unsigned argument_bytes;
  const Image* second;  // another kernel of the same module, or null
};

}  // namespace hip_on_cpu
