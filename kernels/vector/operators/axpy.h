inline void pointwise(real& y, const real* a, real x) { y = fma(*a, x, y); }
