// Addressing, loading and prefetching global memory.
#pragma once

#include "platform/bits.h"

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
#if SEMTUNE_KNOB_ADDRESS && !defined(SEMTUNE_CPU)
  const void* const untyped = array;
  const unsigned offset = (first + step) * static_cast<unsigned>(sizeof(T));
  return reinterpret_cast<T*>(static_cast<char*>(const_cast<void*>(untyped)) + offset);
#else
  return array + first + step;
#endif
}

// The same, anywhere in an array of any size.
template <class T>
SEMTUNE_INLINE T* locate(T* array, uint64 first, int step) {
  return in_global_memory(array) + first + step;
}

// With `wide`, L2 fetches the 256 bytes around a value.
#if defined(SEMTUNE_NVIDIA) && __CUDA_ARCH__ >= 800 && SEMTUNE_KNOB_WIDE
#define SEMTUNE_LOAD_WIDTH ".L2::256B"
#else
#define SEMTUNE_LOAD_WIDTH ""
#endif
// ptxas moves a read-only load past any barrier, so `pace` needs ordinary ones.
#if SEMTUNE_KNOB_PACE
#define SEMTUNE_LOAD(...) asm volatile("ld.global" SEMTUNE_LOAD_WIDTH __VA_ARGS__)
#else
#define SEMTUNE_LOAD(...) asm("ld.global.nc" SEMTUNE_LOAD_WIDTH __VA_ARGS__)
#endif

// This is only for memory that no thread of this launch writes.
SEMTUNE_INLINE real load(const real* address) {
#if defined(SEMTUNE_NVIDIA) && (SEMTUNE_KNOB_WIDE || SEMTUNE_KNOB_PACE)
  real value;
#if SEMTUNE_REAL_BYTES == 8
  SEMTUNE_LOAD(".f64 %0, [%1];" : "=d"(value) : "l"(address));
#else
  SEMTUNE_LOAD(".f32 %0, [%1];" : "=f"(value) : "l"(address));
#endif
  return value;
#elif defined(SEMTUNE_NVIDIA)
  return __ldg(address);
#else
  return *address;
#endif
}

// With `once`, an AMD chip is told that the value is not needed again. It is for arrays of which a
// wave reads whole cache lines at a time.
SEMTUNE_INLINE real load_once(const real* address) {
#if defined(SEMTUNE_AMD) && SEMTUNE_KNOB_ONCE
  return __builtin_nontemporal_load(address);
#else
  return load(address);
#endif
}

// Loads `Count` neighbouring values. A warp whose threads each read such a run touches many cache
// lines with every instruction, so with `pairs` it takes half as many. A pair has to be aligned,
// and so the first or the last value is left over.
template <int Count>
SEMTUNE_INLINE void load_neighbours(const real* first, real* values) {
#if defined(SEMTUNE_NVIDIA) && SEMTUNE_KNOB_PAIRS
  constexpr int paired = (Count - 1) / 2 * 2;
  const int odd = reinterpret_cast<uint64>(first) / sizeof(real) % 2;
  real middle[paired + 2];
  SEMTUNE_UNROLL
  for (int n = 0; n < paired; n += 2) {
#if SEMTUNE_REAL_BYTES == 8
    SEMTUNE_LOAD(".v2.f64 {%0, %1}, [%2];" : "=d"(middle[n]),
                 "=d"(middle[n + 1]) : "l"(first + odd + n));
#else
    SEMTUNE_LOAD(".v2.f32 {%0, %1}, [%2];" : "=f"(middle[n]),
                 "=f"(middle[n + 1]) : "l"(first + odd + n));
#endif
  }
  middle[paired] = load(odd != 0 ? first : first + paired);
  SEMTUNE_UNROLL
  for (int n = 0; n <= paired; ++n)
    values[n] = odd != 0 ? middle[(n + paired) % (paired + 1)] : middle[n];
  if constexpr (paired + 1 < Count) values[Count - 1] = load(first + Count - 1);
#else
  SEMTUNE_UNROLL
  for (int n = 0; n < Count; ++n) values[n] = load(first + n);
#endif
}

// Holds neighbouring indices, which one instruction loads.
template <int Length>
struct alignas(4 * Length) IndexRun {
  int value[Length];
};

template <int Length>
SEMTUNE_INLINE IndexRun<Length> load_indices(const int* first) {
  return *reinterpret_cast<const IndexRun<Length>*>(first);
}

// With `pace`, keeps loads and prefetches on their side of this line. Short of registers, ptxas
// otherwise sinks each load to its use, and gathers the prefetches after the last of them.
SEMTUNE_INLINE void keep_loads_in_place() {
#if defined(SEMTUNE_NVIDIA) && SEMTUNE_KNOB_PACE
  __syncwarp();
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

#if defined(SEMTUNE_AMD)
// The builtins for non-temporal accesses take vectors, but no structs.
template <class Run>
struct WordsOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attributes from an alias.
  typedef unsigned Type __attribute__((vector_size(sizeof(Run)), aligned(alignof(Run)), may_alias));
};
#endif

// These two move a run of neighbouring values. On AMD they follow `once` and `evict`.
template <class Run>
SEMTUNE_INLINE Run load_run(const Run* address) {
#if defined(SEMTUNE_AMD) && SEMTUNE_KNOB_ONCE
  if constexpr (sizeof(Run) >= sizeof(unsigned)) {
    using Words = typename WordsOf<Run>::Type;
    return with_bits_of<Run>(__builtin_nontemporal_load(reinterpret_cast<const Words*>(address)));
  }
#endif
  return *address;
}

template <class Run>
SEMTUNE_INLINE void store_run(Run* address, const Run& run) {
#if defined(SEMTUNE_AMD) && SEMTUNE_KNOB_EVICT
  if constexpr (sizeof(Run) >= sizeof(unsigned)) {
    using Words = typename WordsOf<Run>::Type;
    __builtin_nontemporal_store(with_bits_of<Words>(run), reinterpret_cast<Words*>(address));
    return;
  }
#endif
  *address = run;
}

// Asks L2 for the line that holds one value. Only NVIDIA's chips do anything.
constexpr int line_values = 128 / sizeof(real);
SEMTUNE_INLINE void prefetch_line([[maybe_unused]] const real* address) {
#if defined(SEMTUNE_NVIDIA)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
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
  for (int q = member * line_values; q < count; q += team * line_values) prefetch_line(first + q);
#elif defined(SEMTUNE_CPU)
  constexpr int line = 64 / sizeof(real);
  for (int q = member * line; q < count; q += team * line) __builtin_prefetch(first + q, 0, 2);
#endif
}

}  // namespace kernel
