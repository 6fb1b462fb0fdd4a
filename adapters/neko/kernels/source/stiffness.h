// The pressure's operator, which has a constant coefficient and no mass term.
template <class... Given>
void pointwise(const Node& node, Output& au, Field u, double h1, Given... geometry) {
  const Output terms = geometry_at(node, geometry...).helmholtz(u, static_cast<real>(h1), 0);
  au.r = terms.r;
  au.s = terms.s;
  au.t = terms.t;
}
