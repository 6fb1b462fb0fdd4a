// A GPU thread block: its entry point, barriers and shared memory.
#pragma once

#include "platform/base.h"

// The second bound is waves per SIMD on AMD, and blocks per multiprocessor on NVIDIA.
#if SEMTUNE_KNOB_OCCUPANCY > 0
#define SEMTUNE_KERNEL \
  extern "C" __global__ __launch_bounds__(SEMTUNE_THREADS, SEMTUNE_KNOB_OCCUPANCY)
#else
#define SEMTUNE_KERNEL extern "C" __global__ __launch_bounds__(SEMTUNE_THREADS)
#endif

namespace kernel {

constexpr int threads = SEMTUNE_THREADS;

SEMTUNE_INLINE int thread_index() { return static_cast<int>(threadIdx.x); }
SEMTUNE_INLINE unsigned block_index() { return blockIdx.x; }
SEMTUNE_INLINE unsigned block_count() { return gridDim.x; }

SEMTUNE_INLINE void block_barrier() { __syncthreads(); }

// Orders shared memory among the lanes of one wave.
SEMTUNE_INLINE void wave_barrier() {
#if defined(SEMTUNE_AMD)
  // The barrier alone only stops the scheduler; the fences stop the optimiser.
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
  __syncwarp();
#endif
}

// Makes the compiler finish `value` here. Otherwise it may move the arithmetic down to the first
// use and keep all the operands in registers across the barriers between.
template <class Number>
SEMTUNE_INLINE void finish_here(Number& value) {
#if defined(SEMTUNE_AMD)
  asm volatile("" : "+v"(value));
#else
  if constexpr (sizeof(Number) == 8) {
    asm volatile("" : "+d"(value));
  } else {
    asm volatile("" : "+f"(value));
  }
#endif
}

// Runs `body` in a basic block of its own; neighbouring calls need different tags. Within one
// block ptxas interleaves contractions to share their constants, and spills: 750 bytes per thread
// against 8 for pencil at lx 16. Grids have one dimension, which the compiler cannot know.
template <class Body>
SEMTUNE_INLINE void schedule_apart([[maybe_unused]] unsigned tag, const Body& body) {
#if defined(SEMTUNE_NVIDIA)
  if (gridDim.y == tag + 2) return;
#endif
  body();
}

// Shared memory is static on AMD, where the compiler budgets registers by it. It is dynamic on
// NVIDIA, where a block gets more than 48 KiB in no other way.
template <class Layout>
SEMTUNE_INLINE Layout& shared_memory() {
  static_assert(sizeof(Layout) == SEMTUNE_SHARED_BYTES, "the family's schedule has another size");
#if defined(SEMTUNE_AMD)
  __shared__ __attribute__((aligned(16))) Layout memory;
  return memory;
#else
  extern __shared__ __align__(16) char memory[];
  return *reinterpret_cast<Layout*>(memory);
#endif
}

}  // namespace kernel
