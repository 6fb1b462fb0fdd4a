// cdtp of each component of the acceleration, less ax_helm of the pressure.
inline void pointwise(const Node& node, Output& residual, Field p, real ax, real ay, real az,
                      real drdx, real dsdx, real dtdx, real drdy, real dsdy, real dtdy, real drdz,
                      real dsdz, real dtdz, real g11, real g22, real g33, real g12, real g13,
                      real g23, double inverse_rho) {
  const real x = node.w3 * ax;
  const real y = node.w3 * ay;
  const real z = node.w3 * az;
  const auto h1 = static_cast<real>(inverse_rho);
  residual.r = fma(-h1, dot(g11, g12, g13, p.r, p.s, p.t), dot(drdx, drdy, drdz, x, y, z));
  residual.s = fma(-h1, dot(g12, g22, g23, p.r, p.s, p.t), dot(dsdx, dsdy, dsdz, x, y, z));
  residual.t = fma(-h1, dot(g13, g23, g33, p.r, p.s, p.t), dot(dtdx, dtdy, dtdz, x, y, z));
}
