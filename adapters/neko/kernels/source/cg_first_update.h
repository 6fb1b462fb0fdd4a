// Starts from a solution of zero and a residual of f, which saves writing those.
inline void pointwise(real& x, real& r, double& rr, double& rz, real f, real p, real w,
                      real inverse_diagonal, real mult, double rz_before, double pw) {
  r = f;
  Weights{inverse_diagonal, mult}.update(x, r, rr, rz, p, w, rz_before / pw);
}
