// Addressing, loading and prefetching global memory.
#pragma once

#include "platform/base.h"

namespace kernel {

// ROCm 6 loses track of where some kernel arguments point, and falls back on flat accesses, which
// are slower and have no scalar base. Going through an integer keeps the cast from being dropped.
template <class T>
SEMTUNE_INLINE T* in_global_memory(T* array) {
#if defined(__AMDGCN__)
  using Global = __attribute__((address_space(1))) T*;
  return (T*)(Global) reinterpret_cast<unsigned long long>(array);
#else
  return array;
#endif
}

// The value `step` after the one at `first`. A launch covers less than 4 GiB of each array, so a
// byte offset fits 32 bits, which lets AMD chips keep the base in scalar registers.
template <class T>
SEMTUNE_INLINE T* locate(T* array, unsigned first, int step) {
  array = in_global_memory(array);
#if SEMTUNE_KNOB_ADDRESS
  const unsigned offset = (first + step) * static_cast<unsigned>(sizeof(T));
  return reinterpret_cast<T*>(reinterpret_cast<char*>(const_cast<real*>(array)) + offset);
#else
  return array + first + step;
#endif
}

// For memory that no thread of this launch writes.
SEMTUNE_INLINE real load(const real* address) {
#if defined(SEMTUNE_NVIDIA) && __CUDA_ARCH__ >= 800 && SEMTUNE_KNOB_WIDE
  // L2 fetches the 256 bytes around it.
  real value;
#if SEMTUNE_REAL_BYTES == 8
  asm("ld.global.nc.L2::256B.f64 %0, [%1];" : "=d"(value) : "l"(address));
#else
  asm("ld.global.nc.L2::256B.f32 %0, [%1];" : "=f"(value) : "l"(address));
#endif
  return value;
#elif defined(SEMTUNE_NVIDIA)
  return __ldg(address);
#else
  return *address;
#endif
}

// With `evict`, the value is the first to leave the cache.
SEMTUNE_INLINE void store(real* address, real value) {
#if defined(SEMTUNE_NVIDIA) && SEMTUNE_KNOB_EVICT
  __stcs(address, value);
#elif defined(SEMTUNE_AMD) && SEMTUNE_KNOB_EVICT
  __builtin_nontemporal_store(value, address);
#else
  *address = value;
#endif
}

// Asks the cache for `count` values. Called by `team` threads together, numbered by `member`.
// It does nothing on AMD, where gfx9 to gfx11 have no such instruction.
SEMTUNE_INLINE void prefetch([[maybe_unused]] const real* first, [[maybe_unused]] int count,
                             [[maybe_unused]] int member, [[maybe_unused]] int team) {
#if defined(SEMTUNE_NVIDIA) && __CUDA_ARCH__ >= 900
  // The bulk form takes whole aligned runs of 16 bytes.
  const auto begin = (reinterpret_cast<unsigned long long>(first) + 15) & ~15ULL;
  const auto end = reinterpret_cast<unsigned long long>(first + count) & ~15ULL;
  if (member == 0 && end > begin) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin),
                 "r"(static_cast<unsigned>(end - begin)));
  }
#elif defined(SEMTUNE_NVIDIA)
  constexpr int line = 128 / sizeof(real);
  for (int q = member * line; q < count; q += team * line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(first + q));
  }
#elif defined(SEMTUNE_CPU)
  constexpr int line = 64 / sizeof(real);
  for (int q = member * line; q < count; q += team * line) __builtin_prefetch(first + q, 0, 2);
#endif
}

}  // namespace kernel
