inline void pointwise(real& x, real& z, double& rr, double& rz, real w, real p,
                      real inverse_diagonal, real weight, double rz_before, double pw) {
  Weights{inverse_diagonal, weight}.update(x, z, rr, rz, p, w, rz_before / pw);
}
