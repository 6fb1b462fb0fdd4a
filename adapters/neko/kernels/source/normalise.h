inline void pointwise(real& v, real r, double rr) {
  v = rr > 0 ? r * static_cast<real>(1 / sqrt(rr)) : 0;
}
