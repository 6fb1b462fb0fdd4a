inline void pointwise(real& p, double& rr, double& rz, real f, real inverse_diagonal, real mult) {
  Weights{inverse_diagonal, mult}.start(p, rr, rz, f);
}
