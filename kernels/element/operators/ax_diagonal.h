// The diagonal of ax_helm. It is compiled with the squares of D's entries in the place of D, so the
// fluxes give the terms of g11, g22 and g33. The cross terms come from the point itself.
SEMTUNE_TABLE real own_slope[] = {SEMTUNE_DIAGONAL};

inline void pointwise(const Node& node, Output& d, real h1, real g11, real g22, real g33, real g12,
                      real g13, real g23) {
  d.r = h1 * g11;
  d.s = h1 * g22;
  d.t = h1 * g33;
  const real r = own_slope[node.i];
  const real s = own_slope[node.j];
  const real t = own_slope[node.k];
  d.direct = 2 * h1 * dot(g12, g13, g23, r * s, r * t, s * t);
}
