// The force, less the Helmholtz operator's result and the weak gradient of the pressure.
inline void pointwise(const Node& node, Output& rx, Output& ry, Output& rz, Field p, real drdx,
                      real dsdx, real dtdx, real drdy, real dsdy, real dtdy, real drdz, real dsdz,
                      real dtdz, real fx, real fy, real fz, real au, real av, real aw) {
  const Geometry geometry{{drdx, drdy, drdz}, {dsdx, dsdy, dsdz}, {dtdx, dtdy, dtdz}};
  const Vector dp = geometry.gradient(p);
  rx.direct = fma(-node.w3, dp.x, fx - au);
  ry.direct = fma(-node.w3, dp.y, fy - av);
  rz.direct = fma(-node.w3, dp.z, fz - aw);
}
