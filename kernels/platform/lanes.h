// Combines the values of aligned clusters of neighbouring threads, and counts finished blocks.
#pragma once

#include "platform/block.h"
#include "platform/tree.h"

namespace kernel {

// With `combine=shared`, no values meet through the wave.
constexpr int combined_lanes = SEMTUNE_KNOB_COMBINE == 0 ? wave_size : 1;

#if defined(SEMTUNE_AMD)
// Lanes exchange 32 bits at a time.
template <class T, class Exchange>
SEMTUNE_INLINE T word_by_word(T value, const Exchange& exchange) {
  int words[sizeof(T) / 4];
  __builtin_memcpy(words, &value, sizeof(T));
  SEMTUNE_UNROLL
  for (int& word : words) word = exchange(word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}
#endif

// Fetches the value of the other half of a cluster of 2·Half lanes. The lanes of a half hold the
// same value, so any of them serves, and DPP's mirrors can stand in for the exchanges that it
// lacks. With `Exact` the lanes may all differ, and each gets the value of the one in its own
// place.
template <int Half, bool Exact = false, class T>
SEMTUNE_INLINE T from_other_half(T value) {
#if defined(SEMTUNE_AMD)
  return word_by_word(value, [](int word) {
    if constexpr (Half <= (Exact ? 2 : 8)) {
      // quad_perm twice, row_half_mirror, row_mirror
      constexpr int controls[] = {0, 0xb1, 0x4e, 0, 0x141, 0, 0, 0, 0x140};
      constexpr int control = controls[Half];
      return __builtin_amdgcn_update_dpp(0, word, control, 0xf, 0xf, true);
    } else {
      return __builtin_amdgcn_ds_bpermute(4 * ((thread_index() % wave_size) ^ Half), word);
    }
  });
#else
  return __shfl_xor_sync(~0U, value, Half);
#endif
}

// Fetches the value of one lane in this lane's cluster of `Width`. The whole wave calls it.
template <int Width, class T>
SEMTUNE_INLINE T from_lane(T value, unsigned lane) {
#if defined(SEMTUNE_AMD)
  const int source = thread_index() % wave_size / Width * Width + static_cast<int>(lane);
  return word_by_word(value,
                      [&](int word) { return __builtin_amdgcn_ds_bpermute(4 * source, word); });
#else
  return __shfl_sync(~0U, value, lane, Width);
#endif
}

// Gives each thread its cluster's result, in the order of `tree`; `combine` must commute. Up to
// `Lanes` values meet through the wave, and the rest through `shared`, which has one for each
// thread. The whole block calls it.
template <int Width, int Lanes, int Done = 1, class T, class Combine>
SEMTUNE_INLINE T combine_cluster(T value, const Combine& combine, [[maybe_unused]] T* shared) {
  if constexpr (Done >= Width) {
    return value;
  } else if constexpr (Done < Lanes) {
    return combine_cluster<Width, Lanes, 2 * Done>(combine(value, from_other_half<Done>(value)),
                                                   combine, shared);
  } else {
    constexpr int radix = Width / Done < 16 ? Width / Done : 16;
    shared[thread_index()] = value;
    block_barrier();
    const T* const group = shared + thread_index() / (Done * radix) * (Done * radix);
    value = tree<radix>([&](int n) { return group[n * Done]; }, combine);
    block_barrier();
    return combine_cluster<Width, Lanes, Done * radix>(value, combine, shared);
  }
}

// Returns true to the last of `blocks` callers, which then sees what the others wrote before their
// calls. The counter starts at 0 and ends there.
SEMTUNE_INLINE bool arrives_last(unsigned* counter, unsigned blocks) {
  unsigned before = 0;
#if defined(SEMTUNE_NVIDIA) && __CUDA_ARCH__ >= 700
  asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(blocks - 1)
               : "memory");
#else
  __threadfence();
  before = atomicAdd(counter, 1U);
  __threadfence();
  if (before == blocks - 1) *counter = 0;
#endif
  return before == blocks - 1;
}

}  // namespace kernel
