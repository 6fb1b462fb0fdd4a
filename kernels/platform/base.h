// What every kernel starts from. The SEMTUNE_* values are written ahead of this file for each
// candidate (src/kinds/source.cpp), and a knob that is used but not defined there is an error.
// Kernels include no system header, since those that hipRTC has vary by release.
#pragma once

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
using int64 = long long;
#if defined(SEMTUNE_AMD)
constexpr bool runs_on_amd = true;
#else
constexpr bool runs_on_amd = false;
#endif

constexpr int wave_size = SEMTUNE_WAVE_SIZE;
constexpr int outputs = SEMTUNE_OUTPUTS;  // without the workspace
constexpr int inputs = SEMTUNE_INPUTS;    // without an element list, and the plan's own tables

// C++ has no arrays of length 0.
constexpr int at_least_one(int n) { return n > 0 ? n : 1; }

// This is the one argument of every kernel. It is a prefix of KernelArguments in
// src/device/arguments.hpp.
struct Arguments {
  int64 count;
  int compute_units;
  int blocks;  // of the first stage
  int stage;
  int more_pieces;  // 1 if the call has further elements, which later launches take
  real* output[outputs];
#if SEMTUNE_WORKSPACE
  void* workspace;
#endif
  const real* input[at_least_one(inputs + SEMTUNE_INDEX_ARRAYS)];
#if SEMTUNE_REPORTS_FAULTS
  unsigned long long* fault;  // see platform/fault.h; it may be null
  unsigned* list_places;      // see element/list.h; it may be null
  unsigned list_place_count;
  unsigned listable_elements;
  int64 count_before;  // of the call's elements, which earlier launches have taken
#endif
};

#include "platform/math.h"

}  // namespace kernel
