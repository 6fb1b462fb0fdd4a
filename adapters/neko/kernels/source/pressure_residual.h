// cdtp of each component of the acceleration, less ax_helm of the pressure.
template <class... Given>
void pointwise(const Node& node, Output& residual, Field p, real ax, real ay, real az,
               double inverse_rho, Given... geometry) {
  const Geometry here = geometry_at(node, geometry...);
  const Output fluxes = here.helmholtz(p, static_cast<real>(inverse_rho), 0);
  const auto along = [&](const Vector& m) { return node.w3 * dot(m.x, m.y, m.z, ax, ay, az); };
  residual.r = along(here.r) - fluxes.r;
  residual.s = along(here.s) - fluxes.s;
  residual.t = along(here.t) - fluxes.t;
}
