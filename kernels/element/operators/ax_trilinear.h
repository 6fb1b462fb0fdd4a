// ax_helm on straight-sided elements, with the geometry worked out from their corners. All is
// written as polynomials in t, whose coefficients a thread finds once for its column.
#include "element/operators/scale.h"

// One coordinate's derivatives on the unit cube: along r it is r0 + r1·t, and along s, s0 + s1·t.
struct Slopes {
  real r0, r1, s0, s1, t;
};

inline Slopes slopes_of(const real* corner, real r, real s) {
  const auto rise = [&](int n) { return corner[n + 4] - corner[n]; };
  const real edge = corner[1] - corner[0];
  const real twist = (corner[3] - corner[2]) - edge;
  const real rising_edge = rise(1) - rise(0);
  const real rising_twist = (rise(3) - rise(2)) - rising_edge;
  const real s1 = fma(rising_twist, r, rise(2) - rise(0));
  return {fma(twist, s, edge), fma(rising_twist, s, rising_edge),
          fma(twist, r, corner[2] - corner[0]), s1, fma(s1, s, fma(rising_edge, r, rise(0)))};
}

inline Triple plus_cross(const Triple& sum, const Triple& a, const Triple& b) {
  return {fma(a.y, b.z, fma(-a.z, b.y, sum.x)), fma(a.z, b.x, fma(-a.x, b.z, sum.y)),
          fma(a.x, b.y, fma(-a.y, b.x, sum.z))};
}

inline Triple along(const Triple& start, const Triple& step, real t) {
  return {fma(step.x, t, start.x), fma(step.y, t, start.y), fma(step.z, t, start.z)};
}

inline void pointwise(const Node& node, Output& w, Field u, const real* vertices, const real* h) {
  const auto unit = [](real coordinate) { return fma(coordinate, real(0.5), real(0.5)); };
  const Slopes x = slopes_of(vertices, unit(node.r), unit(node.s));
  const Slopes y = slopes_of(vertices + 8, unit(node.r), unit(node.s));
  const Slopes z = slopes_of(vertices + 16, unit(node.r), unit(node.s));
  const Scale size = Scale::in_f32(size_of({x.r0, y.r0, z.r0}) + size_of({x.s0, y.s0, z.s0}) +
                                   size_of({x.t, y.t, z.t}));
  const Triple r0 = times(size.down, {x.r0, y.r0, z.r0});
  const Triple r1 = times(size.down, {x.r1, y.r1, z.r1});
  const Triple s0 = times(size.down, {x.s0, y.s0, z.s0});
  const Triple s1 = times(size.down, {x.s1, y.s1, z.s1});
  const Triple t3 = times(size.down, {x.t, y.t, z.t});
  const Triple constant = cross(r0, s0);
  const Triple linear = plus_cross(cross(r0, s1), r1, s0);
  const Triple quadratic = cross(r1, s1);

  const real t = unit(node.t);
  const Triple c1 = along(cross(s0, t3), cross(s1, t3), t);
  const Triple c2 = along(cross(t3, r0), cross(t3, r1), t);
  const Triple c3 = along(constant, along(linear, quadratic, t), t);
  const real jacobian =
      fma(fma(inner(t3, quadratic), t, inner(t3, linear)), t, inner(t3, constant));
  const Metrics metrics{c1.x, c2.x, c3.x, c1.y, c2.y, c3.y, c1.z, c2.z, c3.z};
  const Triple du = metrics.gradient(u);
  w.direct = jacobian;  // It is not stored, and only shows an inverted element.
  const real scale = node.w3 * (*h / 2 * size.up) * (1 / jacobian);
  metrics.set_fluxes(w, scale * du.x, scale * du.y, scale * du.z);
}
