// Lists of numbers that are known when compiling.
#pragma once

#include "platform/base.h"

namespace kernel {

constexpr bool bit(unsigned mask, int n) { return ((mask >> n) & 1U) != 0; }
constexpr int bits_in(unsigned mask) {
  return mask == 0 ? 0 : static_cast<int>(mask & 1U) + bits_in(mask >> 1U);
}
// The place of the set bit that has n set bits below it.
constexpr int place_of_bit(unsigned mask, int n) {
  int place = 0;
  for (; place < 32; ++place) {
    if (bit(mask, place) && n-- == 0) break;
  }
  return place;
}

// Carries a list of numbers in its type.
template <int... N>
struct Indices {};
// Lists the numbers from First up to, but not including, End.
template <int First, int End, int... N>
struct Count : Count<First, End - 1, End - 1, N...> {};
template <int First, int... N>
struct Count<First, First, N...> : Indices<N...> {};

// Picks one of two types.
template <bool First, class A, class B>
struct Choice {
  using Type = A;
};
template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};

// Carries one number in its type. NVRTC makes a symbol of each constant but not of an enumerator,
// and each symbol slows the loading of a kernel. So what most kernels have is an enumerator.
template <int N>
struct Index {
  // NOLINTNEXTLINE(performance-enum-size): it is never stored.
  enum : int { value = N };
};

// A loop that is always unrolled. NVRTC ignores the pragma on a large body, and then keeps the
// arrays that the loop indexes in memory.
template <int... N, class Body>
SEMTUNE_INLINE void for_each_index(Indices<N...> /*indices*/, const Body& body) {
  (body(Index<N>{}), ...);
}

}  // namespace kernel
