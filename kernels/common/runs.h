// What the vector kernels share: runs of neighbouring values, which one instruction moves.
#pragma once

#include "common/indices.h"
#include "platform/tree.h"
#if defined(SEMTUNE_CPU)
#include "platform/vector.h"
#else
#include "platform/lanes.h"
#endif

namespace kernel {

constexpr int widest_access = 16;

// Holds neighbouring values, which one instruction moves.
template <class T, int Length>
struct alignas(Length * sizeof(T)) Run {
  T value[Length];
};

template <int Bytes>
SEMTUNE_INLINE bool is_aligned(const void* array) {
  return reinterpret_cast<unsigned long long>(array) % Bytes == 0;
}

template <int Bytes>
SEMTUNE_INLINE bool inputs_are_aligned(const Arguments& arguments) {
  bool aligned = true;
  SEMTUNE_UNROLL
  for (int n = 0; n < inputs; ++n) {
    if (per_point(n) && !is_aligned<Bytes>(arguments.input[n])) aligned = false;
  }
  return aligned;
}

}  // namespace kernel
