inline void pointwise(real& x, real factor) { x *= factor; }
