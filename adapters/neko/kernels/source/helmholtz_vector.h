// The Helmholtz operator with constant coefficients, for each of three independent fields.
template <class... Given>
void pointwise(const Node& node, Output& w, Field u, double h1, double h2, Given... geometry) {
  w = geometry_at(node, geometry...).helmholtz(u, static_cast<real>(h1), static_cast<real>(h2));
}
