// What the vector kernels share: runs of neighbouring values, which one instruction moves.
#pragma once

#include "common/arrays.h"
#include "platform/tree.h"
#include "with_host/vector_layouts.h"
#if !defined(SEMTUNE_CPU)
#include "platform/lanes.h"
#endif

namespace kernel {

// Holds neighbouring values, which one instruction moves.
template <class T, int Length>
struct alignas(Length * sizeof(T)) Run {
  using Value = T;
  T value[Length];
};

}  // namespace kernel
