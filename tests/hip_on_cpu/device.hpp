// HIP's device language for a host compiler. It goes ahead of a kernel's unmodified source. The
// builtins follow AMD's ISA manuals and its matrix instruction calculator.
#pragma once

#include "services.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are HIP's.
#define __device__
#define __global__
#define __launch_bounds__(...)
// These are the module's only zero-initialised variables, so its .bss is the block's LDS.
#define __shared__ static

// Declared here, since <cmath> would take longer to compile than the kernel.
#define HIP_ON_CPU_MATH(name)         \
  template <class... X>               \
  double name(X... x) {               \
    return __builtin_##name(x...);    \
  }                                   \
  template <class... X>               \
  float name##f(X... x) {             \
    return __builtin_##name##f(x...); \
  }
// clang-format off
HIP_ON_CPU_MATH(fabs) HIP_ON_CPU_MATH(floor) HIP_ON_CPU_MATH(ceil) HIP_ON_CPU_MATH(sqrt)
HIP_ON_CPU_MATH(cbrt) HIP_ON_CPU_MATH(exp) HIP_ON_CPU_MATH(log) HIP_ON_CPU_MATH(sin)
HIP_ON_CPU_MATH(cos) HIP_ON_CPU_MATH(tan) HIP_ON_CPU_MATH(tanh) HIP_ON_CPU_MATH(asin)
HIP_ON_CPU_MATH(acos) HIP_ON_CPU_MATH(atan) HIP_ON_CPU_MATH(fmin) HIP_ON_CPU_MATH(fmax)
HIP_ON_CPU_MATH(pow) HIP_ON_CPU_MATH(atan2) HIP_ON_CPU_MATH(copysign) HIP_ON_CPU_MATH(fma)
HIP_ON_CPU_MATH(acosh) HIP_ON_CPU_MATH(asinh) HIP_ON_CPU_MATH(atanh) HIP_ON_CPU_MATH(sinh)
HIP_ON_CPU_MATH(cosh) HIP_ON_CPU_MATH(exp2) HIP_ON_CPU_MATH(expm1) HIP_ON_CPU_MATH(log10)
HIP_ON_CPU_MATH(log1p) HIP_ON_CPU_MATH(log2) HIP_ON_CPU_MATH(logb) HIP_ON_CPU_MATH(erf)
HIP_ON_CPU_MATH(erfc) HIP_ON_CPU_MATH(tgamma) HIP_ON_CPU_MATH(lgamma) HIP_ON_CPU_MATH(trunc)
HIP_ON_CPU_MATH(round) HIP_ON_CPU_MATH(rint) HIP_ON_CPU_MATH(nearbyint) HIP_ON_CPU_MATH(fmod)
HIP_ON_CPU_MATH(remainder) HIP_ON_CPU_MATH(hypot) HIP_ON_CPU_MATH(fdim) HIP_ON_CPU_MATH(nextafter)
HIP_ON_CPU_MATH(ldexp) HIP_ON_CPU_MATH(scalbn) HIP_ON_CPU_MATH(frexp) HIP_ON_CPU_MATH(modf)
HIP_ON_CPU_MATH(ilogb) HIP_ON_CPU_MATH(lround) HIP_ON_CPU_MATH(llround) HIP_ON_CPU_MATH(lrint)
HIP_ON_CPU_MATH(llrint)

namespace hip_on_cpu {
  // clang-format on

  [[gnu::section(".data")]] static const Services* services;

  inline int lane() { return static_cast<int>(services->thread.x) % HIP_ON_CPU_WAVE_SIZE; }

  // The lane whose value a DPP control fetches.
  inline int dpp_source(int control) {
    const int here = lane();
    if (control <= 0xff) return here / 4 * 4 + (control >> (2 * (here % 4))) % 4;  // quad_perm
    if (control == 0x140) return here / 16 * 16 + 15 - here % 16;                  // row_mirror
    if (control == 0x141) return here / 8 * 8 + 7 - here % 8;  // row_half_mirror
    __builtin_trap();
  }

  // Adds a row of A times a column of B, where `a_lane` and `b_lane` hold their first values.
  template <class Real>
  Real accumulate(const Offer* offers, int a_lane, int b_lane, Real sum) {
    for (int k = 0; k < 4; ++k) {
      const Offer& a = offers[16 * k + a_lane];
      const Offer& b = offers[16 * k + b_lane];
      if (!a.active || !b.active) __builtin_trap();
      sum = sizeof(Real) == 8 ? fma(a.a, b.b, sum) : fmaf(a.a, b.b, sum);
    }
    return sum;
  }

  using Float2 = float __attribute__((vector_size(8)));
  using Float4 = float __attribute__((vector_size(16)));
  using Double4 = double __attribute__((vector_size(32)));

}  // namespace hip_on_cpu

using namespace hip_on_cpu;  // NOLINT(google-build-using-namespace): HIP's functions are global.

#define threadIdx (hip_on_cpu::services->thread)
#define blockIdx (hip_on_cpu::services->block)
#define gridDim (hip_on_cpu::services->grid)

inline void __syncthreads() { services->block_barrier(); }
inline void __threadfence() {}
template <class Integer>
Integer atomicAdd(Integer* counter, Integer step) {
  return (*counter += step) - step;
}
inline unsigned atomicExch(unsigned* word, unsigned value) {
  const unsigned before = *word;
  *word = value;
  return before;
}
inline void atomicMax(unsigned long long* word, unsigned long long value) {
  if (value > *word) *word = value;
}

#if !defined(__clang__)
// The extra instruction makes the code differ from that of plain accesses, as the real code does.
// GCC gives every instance of such a name the same symbol, so they must be inlined.
template <class Value>
[[gnu::always_inline]] inline void __builtin_nontemporal_store(Value value, void* address) {
  asm volatile("nop");
  __builtin_memcpy(address, &value, sizeof(Value));
}
template <class Value>
[[gnu::always_inline]] inline Value __builtin_nontemporal_load(const Value* address) {
  asm volatile("nop");
  Value value;
  __builtin_memcpy(&value, static_cast<const void*>(address), sizeof(Value));
  return value;
}
#endif

inline void __builtin_amdgcn_fence(int /*order*/, const char* /*scope*/) {}
inline void __builtin_amdgcn_wave_barrier() { services->exchange({}); }

inline int __builtin_amdgcn_update_dpp(int old, int value, int control, int rows, int banks,
                                       bool zero_if_inactive) {
  const Offer& source = services->exchange({0, 0, value, true})[dpp_source(control)];
  if ((rows >> (lane() / 16)) % 2 == 0 || (banks >> (lane() / 4 % 4)) % 2 == 0) return old;
  if (source.active) return source.bits;
  return zero_if_inactive ? 0 : old;
}

inline int __builtin_amdgcn_ds_bpermute(int byte_address, int value) {
  const Offer& source =
      services->exchange({0, 0, value, true})[byte_address / 4 % HIP_ON_CPU_WAVE_SIZE];
  return source.active ? source.bits : 0;
}

#if HIP_ON_CPU_MFMA_F32
inline Float4 __builtin_amdgcn_mfma_f32_16x16x4f32(float a, float b, Float4 c, int /*cbsz*/,
                                                   int /*abid*/, int /*blgp*/) {
  const Offer* offers = services->exchange({a, b, 0, true});
  for (int i = 0; i < 16; ++i) {
    const int j = lane() - 16 * (i / 4);
    if (j >= 0 && j < 16) c[i % 4] = accumulate(offers, i, j, c[i % 4]);
  }
  return c;
}
#endif

#if HIP_ON_CPU_MFMA_F64
inline Double4 __builtin_amdgcn_mfma_f64_16x16x4f64(double a, double b, Double4 c, int /*cbsz*/,
                                                    int /*abid*/, int /*blgp*/) {
  const Offer* offers = services->exchange({a, b, 0, true});
  for (int i = 0; i < 16; ++i) {
    const int j = lane() - 16 * (i % 4);
    if (j >= 0 && j < 16) c[i / 4] = accumulate(offers, i, j, c[i / 4]);
  }
  return c;
}

inline double __builtin_amdgcn_mfma_f64_4x4x4f64(double a, double b, double c, int /*cbsz*/,
                                                 int /*abid*/, int /*blgp*/) {
  const int i = lane() / 16;
  const int block = lane() / 4 % 4;
  return accumulate(services->exchange({a, b, 0, true}), 4 * block + i, 4 * block + lane() % 4, c);
}
#endif

extern "C" Float2 packed_fma_on_cpu(Float2 a, Float2 b, Float2 c) __asm("llvm.fma.v2f32");
// NOLINTNEXTLINE(misc-definitions-in-headers): a module is one translation unit.
extern "C" Float2 packed_fma_on_cpu(Float2 a, Float2 b, Float2 c) {
  return Float2{fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1])};
}

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the linker's symbols.
extern "C" [[gnu::visibility("hidden")]] char __bss_start[], _end[];

#define HIP_ON_CPU_QUOTED(words) #words
#define HIP_ON_CPU_TEXT_OF(macro) HIP_ON_CPU_QUOTED(macro)

#define HIP_ON_CPU_IMAGE(arch, name, threads, second)                     \
  Image {                                                                 \
    arch, HIP_ON_CPU_TEXT_OF(name), threads, __bss_start, _end,           \
        [](const Services* given, const void* argument) {                 \
          services = given;                                               \
          kernel::name(*static_cast<const kernel::Arguments*>(argument)); \
        },                                                                \
        sizeof(kernel::Arguments), second                                 \
  }

// One of these goes after the kernel's source.
#define HIP_ON_CPU_EXPORT(arch, second)                                    \
  extern "C" [[gnu::visibility("default")]] const Image hip_on_cpu_image = \
      HIP_ON_CPU_IMAGE(arch, SEMTUNE_NAME, SEMTUNE_THREADS, second);
#define HIP_ON_CPU_EXPORT_TWO(arch)                                                                \
  const Image node_sums = HIP_ON_CPU_IMAGE(arch, sum_to_nodes, kernel::node_sum_threads, nullptr); \
  HIP_ON_CPU_EXPORT(arch, &node_sums)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
