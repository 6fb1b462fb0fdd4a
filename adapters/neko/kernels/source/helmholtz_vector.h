// ax_helm_mass of three independent fields, which share its coefficients.
inline void pointwise(const Node& /*node*/, Output& w, Field u, real h1, real g11, real g22,
                      real g33, real g12, real g13, real g23, real h2, real b) {
  w.r = h1 * dot(g11, g12, g13, u.r, u.s, u.t);
  w.s = h1 * dot(g12, g22, g23, u.r, u.s, u.t);
  w.t = h1 * dot(g13, g23, g33, u.r, u.s, u.t);
  w.direct = h2 * b * u.value;
}
