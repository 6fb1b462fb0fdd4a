// Two values that go through the same arithmetic. With `packed`, on CDNA 2 and later, one
// instruction serves both; each half rounds as it would alone.
#pragma once

#include "platform/base.h"

namespace kernel {

#if defined(SEMTUNE_AMD) && SEMTUNE_KNOB_PACKED
using Pair = float __attribute__((vector_size(8)));

// The intrinsic is named directly, since the clang of ROCm 5 has no builtin for an fma of vectors.
extern "C" __device__ Pair packed_fma(Pair, Pair, Pair) __asm("llvm.fma.v2f32");

SEMTUNE_INLINE Pair multiply_add(Pair a, Pair b, Pair c) { return packed_fma(a, b, c); }
#else
// Holds the two values where the chip has no packed arithmetic.
struct Pair {
  real first, second;
  SEMTUNE_INLINE real operator[](int half) const { return half == 0 ? first : second; }
};

SEMTUNE_INLINE Pair operator+(Pair a, Pair b) { return {a[0] + b[0], a[1] + b[1]}; }
SEMTUNE_INLINE Pair operator-(Pair a, Pair b) { return {a[0] - b[0], a[1] - b[1]}; }
SEMTUNE_INLINE Pair operator*(Pair a, Pair b) { return {a[0] * b[0], a[1] * b[1]}; }
SEMTUNE_INLINE Pair multiply_add(Pair a, Pair b, Pair c) {
  return {fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
}
#endif

SEMTUNE_INLINE Pair multiply(Pair a, Pair b) { return a * b; }
SEMTUNE_INLINE Pair multiply(real a, Pair b) { return Pair{a, a} * b; }
SEMTUNE_INLINE Pair multiply_add(real a, Pair b, Pair c) { return multiply_add(Pair{a, a}, b, c); }

}  // namespace kernel
