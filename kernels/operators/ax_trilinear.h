// ax_helm on straight-sided elements, with the geometry worked out from their corners. All is
// written as polynomials in t, whose coefficients a thread finds once for its column.
#include "operators/metrics.h"

// Eight times one coordinate's derivatives: along r it is r0 + r1·t, and along s it is s0 + s1·t.
struct Slopes {
  real r0, r1, s0, s1, t;
};

inline Slopes slopes_of(const real* corner, real r, real s) {
  const auto edge = [&](int n) { return corner[n + 1] - corner[n]; };
  const auto middle = [&](int n) { return corner[n + 1] + corner[n]; };
  const real edge_sum[] = {edge(2) + edge(0), edge(6) + edge(4)};
  const real edge_step[] = {edge(2) - edge(0), edge(6) - edge(4)};
  const real middle_step[] = {middle(2) - middle(0), middle(6) - middle(4)};
  const real by_t = (middle(6) + middle(4)) - (middle(2) + middle(0));
  const real by_rs = edge_step[1] + edge_step[0];
  const real by_rst = edge_step[1] - edge_step[0];
  const real by_st = middle_step[1] - middle_step[0];
  const real r1 = fma(by_rst, s, edge_sum[1] - edge_sum[0]);
  return {fma(by_rs, s, edge_sum[1] + edge_sum[0]), r1,
          fma(by_rs, r, middle_step[1] + middle_step[0]), fma(by_rst, r, by_st),
          fma(r1, r, fma(by_st, s, by_t))};
}

inline Triple cross(const Triple& a, const Triple& b) {
  return {fma(a.y, b.z, -a.z * b.y), fma(a.z, b.x, -a.x * b.z), fma(a.x, b.y, -a.y * b.x)};
}

inline Triple along(const Triple& start, const Triple& step, real t) {
  return {fma(step.x, t, start.x), fma(step.y, t, start.y), fma(step.z, t, start.z)};
}

inline real inner(const Triple& a, const Triple& b) { return dot(a.x, a.y, a.z, b.x, b.y, b.z); }

inline void pointwise(const Node& node, Output& w, Field u, const real* vertices, const real* h) {
  const Slopes x = slopes_of(vertices, node.r, node.s);
  const Slopes y = slopes_of(vertices + 8, node.r, node.s);
  const Slopes z = slopes_of(vertices + 16, node.r, node.s);
  const Triple r0{x.r0, y.r0, z.r0};
  const Triple r1{x.r1, y.r1, z.r1};
  const Triple s0{x.s0, y.s0, z.s0};
  const Triple s1{x.s1, y.s1, z.s1};
  const Triple t3{x.t, y.t, z.t};
  const Triple constant = cross(r0, s0);
  const Triple linear = along(cross(r0, s1), cross(r1, s0), 1);
  const Triple quadratic = cross(r1, s1);

  const real t = node.t;
  const Triple c1 = along(cross(s0, t3), cross(s1, t3), t);
  const Triple c2 = along(cross(t3, r0), cross(t3, r1), t);
  const Triple c3 = along(constant, along(linear, quadratic, t), t);
  const real jacobian =
      fma(fma(inner(t3, quadratic), t, inner(t3, linear)), t, inner(t3, constant));
  const Metrics metrics{c1.x, c2.x, c3.x, c1.y, c2.y, c3.y, c1.z, c2.z, c3.z};
  const Triple du = metrics.gradient(u);
  const real scale = node.w3 * (*h / 8) * (1 / jacobian);
  metrics.set_fluxes(w, scale * du.x, scale * du.y, scale * du.z);
}
