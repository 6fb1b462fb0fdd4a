// The points of a node are equal, so their sum times `share` is the node's value.
inline void pointwise(real& p, real& inverse_diagonal, real& weight, double& rr, double& rz, real f,
                      real diagonals, real mult, real share) {
  inverse_diagonal = share * diagonals;
  weight = mult;
  Weights{inverse_diagonal, weight}.start(p, rr, rz, share * f);
}
