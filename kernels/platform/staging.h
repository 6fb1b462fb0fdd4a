// Copies from global to shared memory. From sm_80 they go on in the background, and take no
// registers. Other chips make them at once.
#pragma once

#include "platform/memory.h"

namespace kernel {

SEMTUNE_INLINE void start_copy(real* shared, const real* global) {
#if defined(SEMTUNE_NVIDIA) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.ca.shared.global" SEMTUNE_LOAD_WIDTH
               " [%0], [%1], %2;" ::"r"(static_cast<unsigned>(__cvta_generic_to_shared(shared))),
               "l"(global), "n"(sizeof(real))
               : "memory");
#else
  *shared = load_once(global);
#endif
}

// Waits for this thread's copies. Another thread sees them after a barrier.
SEMTUNE_INLINE void finish_copies() {
#if defined(SEMTUNE_NVIDIA) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace kernel
