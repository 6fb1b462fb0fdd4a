inline void pointwise(real& x, real y) { x -= y; }
