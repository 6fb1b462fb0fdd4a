// What an operator's pointwise function takes and gives. Users' operators are written against it.
#pragma once

#include "platform/base.h"

namespace kernel {

// Says where the point lies in its element. Operators know it as Node, though with two sizes a
// point is no node.
struct Location {
  int i, j, k;
  real w3;
#if defined(SEMTUNE_NODES)
  real r, s, t;
#endif
};
using Node = Location;

// Holds a differentiated input: its value, and its derivatives along r, s and t. A direction that
// an element lacks has 0 here, and is not used in an Output.
struct Field {
  real value, r, s, t;
};

// Holds an output's terms, which start at zero: the fluxes r, s and t get the transposed
// derivatives, and `direct` is added as it is.
struct Output {
  real direct, r, s, t;
};

SEMTUNE_INLINE real dot(real a0, real a1, real a2, real b0, real b1, real b2) {
  return fma(a2, b2, fma(a1, b1, a0 * b0));
}

}  // namespace kernel
