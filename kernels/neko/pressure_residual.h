// cdtp of each component of the acceleration, less ax_helm of the pressure.
inline void pointwise(const Node& node, Output& residual, Field p, real ax, real ay, real az,
                      real drdx, real dsdx, real dtdx, real drdy, real dsdy, real dtdy, real drdz,
                      real dsdz, real dtdz, real g11, real g22, real g33, real g12, real g13,
                      real g23, double inverse_rho) {
  const Metrics metrics{drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz};
  metrics.set_fluxes(residual, node.w3 * ax, node.w3 * ay, node.w3 * az);
  const auto h1 = static_cast<real>(inverse_rho);
  residual.r = fma(-h1, dot(g11, g12, g13, p.r, p.s, p.t), residual.r);
  residual.s = fma(-h1, dot(g12, g22, g23, p.r, p.s, p.t), residual.s);
  residual.t = fma(-h1, dot(g13, g23, g33, p.r, p.s, p.t), residual.t);
}
