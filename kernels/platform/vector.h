// A CPU vector of `Lanes` values, at any address that suits one of them.
#pragma once

#include "platform/base.h"

#define SEMTUNE_KERNEL extern "C" __attribute__((visibility("default"), flatten))

namespace kernel {

constexpr int native_lanes = wave_size * sizeof(float) / sizeof(real);
constexpr int most_lanes = SEMTUNE_KNOB_WIDTH > 0 ? SEMTUNE_KNOB_WIDTH : native_lanes;

// Names the compiler's vector type.
template <int Lanes>
struct RawVector {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops a dependent vector_size from an alias.
  typedef real Type __attribute__((vector_size(Lanes * sizeof(real))));
};

// Holds the values of one vector register.
template <int Lanes>
struct Simd {
  using Raw = typename RawVector<Lanes>::Type;
  Raw raw;

  static SEMTUNE_INLINE Simd from(const real* values) {
    Raw loaded;
    __builtin_memcpy(&loaded, values, sizeof(Raw));
    return {loaded};
  }
  // Subtracting zero, unlike adding it, keeps the sign of a negative zero.
  static SEMTUNE_INLINE Simd all(real value) { return {value - Raw{}}; }
  SEMTUNE_INLINE void to(real* values) const {
    const Raw stored = raw;
    __builtin_memcpy(values, &stored, sizeof(Raw));
  }

  friend SEMTUNE_INLINE Simd operator+(Simd a, Simd b) { return {a.raw + b.raw}; }
  friend SEMTUNE_INLINE Simd operator-(Simd a, Simd b) { return {a.raw - b.raw}; }
  friend SEMTUNE_INLINE Simd multiply(real a, Simd b) { return {a * b.raw}; }

  // GCC has no portable builtin for this, and does not always vectorise the loop.
  friend SEMTUNE_INLINE Simd multiply_add(real a, Simd b, Simd c) {
#if defined(__FMA__)
    if constexpr (sizeof(Raw) >= 16) {
      Raw sum = c.raw;
      // NOLINTNEXTLINE(bugprone-branch-clone): it does not read the instructions.
      if constexpr (sizeof(real) == 8) {
        asm("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(all(a).raw), "v"(b.raw));
      } else {
        asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(all(a).raw), "v"(b.raw));
      }
      return {sum};
    }
#endif
    SEMTUNE_UNROLL
    for (int n = 0; n < Lanes; ++n) c.raw[n] = fma(a, b.raw[n], c.raw[n]);
    return c;
  }
};

}  // namespace kernel
