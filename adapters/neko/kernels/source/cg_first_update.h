// Starts from a solution of zero and a residual of f, which saves writing those.
inline void pointwise(real& x, real& r, double& rr, double& rz, real f, real p, real w,
                      real inverse_diagonal, real mult, double rz_before, double pw) {
  const auto alpha = static_cast<real>(rz_before / pw);
  x = alpha * p;
  r = fma(-alpha, w, f);
  rr = static_cast<double>(r) * mult * r;
  rz = rr * inverse_diagonal;
}
