inline void pointwise(real& p1, real& p2, real& p3, double& rr1, double& rr2, double& rr3,
                      double& rz1, double& rz2, double& rz3, real f1, real f2, real f3,
                      real inverse_diagonal, real mult) {
  const Weights weights{inverse_diagonal, mult};
  weights.start(p1, rr1, rz1, f1);
  weights.start(p2, rr2, rz2, f2);
  weights.start(p3, rr3, rz3, f3);
}
