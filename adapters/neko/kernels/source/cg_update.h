inline void pointwise(real& x, real& r, double& rr, double& rz, real p, real w,
                      real inverse_diagonal, real mult, double rz_before, double pw) {
  Weights{inverse_diagonal, mult}.update(x, r, rr, rz, p, w, rz_before / pw);
}
