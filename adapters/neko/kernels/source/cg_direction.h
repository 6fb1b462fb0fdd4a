inline void pointwise(real& p, real r, real inverse_diagonal, double rz, double rz_before) {
  p = fma(static_cast<real>(rz / rz_before), p, inverse_diagonal * r);
}
