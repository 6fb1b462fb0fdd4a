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

}  // namespace kernel
