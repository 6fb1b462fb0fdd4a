// It changes nothing once the residual is small enough, so the host need not watch each iteration.
// The direction may then be no number.
inline void pointwise(real& x, real& r, double& rr, double& rz, real p, real w,
                      real inverse_diagonal, real mult, double rz_before, double pw,
                      double rr_before, double small_enough) {
  const bool is_done = rr_before < small_enough;
  Weights{inverse_diagonal, mult}.update(x, r, rr, rz, is_done ? 0 : p, is_done ? 0 : w,
                                         is_done ? 0 : rz_before / pw);
}
