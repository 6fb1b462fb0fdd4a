// The Helmholtz operator with constant coefficients.
template <class... Given>
void pointwise(const Node& node, Output& au, double& uau, Field u, double h1, double h2,
               Given... geometry) {
  au = geometry_at(node, geometry...).helmholtz(u, static_cast<real>(h1), static_cast<real>(h2));
  uau = energy(u, au);
}
