inline void pointwise(real& x1, real& x2, real& x3, real& z1, real& z2, real& z3, double& rr1,
                      double& rr2, double& rr3, double& rz1, double& rz2, double& rz3, real w1,
                      real w2, real w3, real p1, real p2, real p3, real inverse_diagonal,
                      real weight, double rz_before1, double rz_before2, double rz_before3,
                      double pw1, double pw2, double pw3) {
  const Weights weights{inverse_diagonal, weight};
  weights.update(x1, z1, rr1, rz1, p1, w1, rz_before1 / pw1);
  weights.update(x2, z2, rr2, rz2, p2, w2, rz_before2 / pw2);
  weights.update(x3, z3, rr3, rz3, p3, w3, rz_before3 / pw3);
}
