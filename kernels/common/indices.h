// Lists of numbers that are known when compiling.
#pragma once

#include "platform/base.h"

namespace kernel {

constexpr bool bit(unsigned mask, int n) { return ((mask >> n) & 1U) != 0; }
constexpr bool per_point(int input) { return bit(SEMTUNE_POINT_INPUTS, input); }

// Carries a list of numbers in its type.
template <int... N>
struct Indices {};
// Lists the numbers from First up to, but not including, End.
template <int First, int End, int... N>
struct Count : Count<First, End - 1, End - 1, N...> {};
template <int First, int... N>
struct Count<First, First, N...> : Indices<N...> {};

// Carries one number in its type.
template <int N>
struct Index {
  static constexpr int value = N;
};

// A loop that is always unrolled. NVRTC ignores the pragma on a large body, and then keeps the
// arrays that the loop indexes in memory.
template <int... N, class Body>
SEMTUNE_INLINE void for_each_index(Indices<N...> /*indices*/, const Body& body) {
  (body(Index<N>{}), ...);
}

}  // namespace kernel
