#include "vector/operators/extremes.h"

inline real identity() { return infinity(); }
inline real combine(real a, real b) {
  if (a < b) return a;
  return b < a ? b : either(a, b);
}
