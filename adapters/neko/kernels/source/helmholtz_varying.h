// The Helmholtz operator with coefficients at each point. `with_mass` is 1 or 0.
template <class... Given>
void pointwise(const Node& node, Output& au, double& uau, Field u, real h1, real h2,
               double with_mass, Given... geometry) {
  au = geometry_at(node, geometry...).helmholtz(u, h1, static_cast<real>(with_mass) * h2);
  uau = energy(u, au);
}
