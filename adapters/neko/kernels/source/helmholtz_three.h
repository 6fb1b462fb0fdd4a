// The Helmholtz operator with constant coefficients, on three fields.
template <class... Given>
void pointwise(const Node& node, Output& au, Output& av, Output& aw, double& uau, double& vav,
               double& waw, Field u, Field v, Field w, double h1, double h2, Given... geometry) {
  const Geometry here = geometry_at(node, geometry...);
  au = here.helmholtz(u, static_cast<real>(h1), static_cast<real>(h2));
  av = here.helmholtz(v, static_cast<real>(h1), static_cast<real>(h2));
  aw = here.helmholtz(w, static_cast<real>(h1), static_cast<real>(h2));
  uau = energy(u, au);
  vav = energy(v, av);
  waw = energy(w, aw);
}
