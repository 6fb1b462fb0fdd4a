inline real update(real y, real a, real x) { return fma(a, y, x); }
