inline void pointwise(real& p1, real& p2, real& p3, real& inverse_diagonal, real& weight,
                      double& rr1, double& rr2, double& rr3, double& rz1, double& rz2, double& rz3,
                      real f1, real f2, real f3, real diagonals, real mult, real share) {
  inverse_diagonal = share * diagonals;
  weight = mult;
  const Weights weights{inverse_diagonal, weight};
  weights.start(p1, rr1, rz1, share * f1);
  weights.start(p2, rr2, rz2, share * f2);
  weights.start(p3, rr3, rz3, share * f3);
}
