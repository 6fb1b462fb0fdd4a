// It changes nothing once the residual is small enough, so the host need not watch each iteration.
inline void pointwise(real& x, real& r, real& z, real& p, real& s, real w, real inverse_diagonal,
                      real weight, double rr, double rz, double zw, double zs, double ps,
                      double rz_before, double small_enough) {
  if (rr < small_enough) return;
  const double beta = rz / rz_before;
  const real alpha = static_cast<real>(rz / (zw + beta * (2 * zs + beta * ps)));
  p = fma(static_cast<real>(beta), p, z);
  s = fma(static_cast<real>(beta), s, w);
  x = fma(alpha, p, x);
  r = fma(-alpha, s, r);
  z = weight != 0 ? inverse_diagonal * r : 0;
}
