// It changes nothing once the residual is small enough, so the host need not watch each iteration.
inline void pointwise(real& x, real& r, double& rr, double& rz, real p, real w,
                      real inverse_diagonal, real mult, double rz_before, double pw,
                      double rr_before, double small_enough) {
  const bool is_done = rr_before < small_enough;
  const auto alpha = static_cast<real>(rz_before / pw);
  x = is_done ? x : fma(alpha, p, x);
  r = is_done ? r : fma(-alpha, w, r);
  rr = static_cast<double>(r) * mult * r;
  rz = rr * inverse_diagonal;
}
