// The first direction. `mult` is one over the number of a node's copies, so each node counts once.
inline void pointwise(real& p, double& rr, double& rz, real f, real inverse_diagonal, real mult) {
  p = inverse_diagonal * f;
  const double weighted = static_cast<double>(f) * mult;
  rr = weighted * f;
  rz = weighted * p;
}
