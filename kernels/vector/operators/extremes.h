// What the minimum and the maximum share.
inline real infinity() {
  const real large = sizeof(real) == 8 ? 1e300 : 1e30;
  return large * large;
}

// This combines two values of which neither is less. A NaN is passed on, and the order does not
// matter.
inline real either(real a, real b) { return a == b && a != 0 ? a : a + b; }
