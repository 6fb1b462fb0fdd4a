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
  Dimensions thread, block, grid, block_size;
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

// Stands for a kernel of a user's, or for a symbol in constant memory.
struct Entry {
  const char* arch;
  unsigned long bytes;  // of a symbol
  char* lds_begin;
  char* lds_end;
  void (*run)(const Services*, const void* addresses_of_parameters);
  unsigned parameters;
  unsigned parameter_bytes[64];  // NOLINT(modernize-avoid-c-arrays): kernels have no library.
};

}  // namespace hip_on_cpu
