// The transpose of one component of opgrad.
inline void pointwise(const Node& node, Output& dtx, real x, real dr, real ds, real dt) {
  const real weighted = node.w3 * x;
  dtx.r = weighted * dr;
  dtx.s = weighted * ds;
  dtx.t = weighted * dt;
}
