inline void pointwise(real& x, const real* a) { x = *a * x; }
