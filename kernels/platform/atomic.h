// Atomic operations on integers.
#pragma once

#include "platform/bits.h"

namespace kernel {

SEMTUNE_INLINE void atomic_add(uint64& word, uint64 value) {
#if defined(SEMTUNE_CPU)
  __atomic_fetch_add(&word, value, __ATOMIC_RELAXED);
#else
  atomicAdd(&word, value);
#endif
}

SEMTUNE_INLINE void atomic_max(uint64& word, uint64 value) {
#if defined(SEMTUNE_CPU)
  for (uint64 seen = 0; seen < value;) {
    if (__atomic_compare_exchange_n(&word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return;
  }
#else
  atomicMax(&word, value);
#endif
}

#if !defined(SEMTUNE_CPU)
SEMTUNE_INLINE unsigned atomic_exchange(unsigned& word, unsigned value) {
  return atomicExch(&word, value);
}
#endif

}  // namespace kernel
