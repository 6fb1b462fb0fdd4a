// What every kernel starts from. The SEMTUNE_* values are written ahead of this file for each
// candidate (src/kinds/source.cpp), and a knob that is used but not defined there is an error.
// Kernels include no system header, since those that hipRTC has vary by release.
#pragma once

#include "with_host/numbers.h"

#if defined(SEMTUNE_CPU)
#define SEMTUNE_INLINE inline __attribute__((always_inline))
#define SEMTUNE_TABLE constexpr
#define SEMTUNE_UNROLL _Pragma("GCC unroll 64")
#define SEMTUNE_ROLLED _Pragma("GCC unroll 1")
#if defined(__clang__)
#define SEMTUNE_VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#else
#define SEMTUNE_VECTORISE _Pragma("GCC ivdep")
#endif
#else
#define SEMTUNE_INLINE __device__ inline __attribute__((always_inline))
#define SEMTUNE_TABLE __device__ constexpr
#define SEMTUNE_UNROLL _Pragma("unroll")
#define SEMTUNE_ROLLED _Pragma("unroll 1")
#endif

// A function that many kernels never call is made a template, so that only the others pay for
// compiling it. Within a template, `if constexpr` also spares the work of the branch not taken.
#define SEMTUNE_INLINE_IF_USED \
  template <class = void>      \
  SEMTUNE_INLINE

// These enclose an operator's source, whose functions need no __device__. NVRTC has an option.
#if defined(SEMTUNE_AMD)
#define SEMTUNE_BEGIN_DEVICE_CODE _Pragma("clang force_cuda_host_device begin")
#define SEMTUNE_END_DEVICE_CODE _Pragma("clang force_cuda_host_device end")
#else
#define SEMTUNE_BEGIN_DEVICE_CODE
#define SEMTUNE_END_DEVICE_CODE
#endif

// NVRTC has no such attribute, and inlines everything anyway.
#if defined(SEMTUNE_NVIDIA)
#define SEMTUNE_INLINE_ALL_CALLS
#else
#define SEMTUNE_INLINE_ALL_CALLS __attribute__((flatten))
#endif

namespace kernel {

using real = SEMTUNE_REAL;
#if defined(SEMTUNE_AMD)
constexpr bool runs_on_amd = true;
#else
constexpr bool runs_on_amd = false;
#endif

constexpr int wave_size = SEMTUNE_WAVE_SIZE;

#include "platform/math.h"

}  // namespace kernel
