// ax_helm, and the sum of u times its result, which follows from the gradients and the fluxes.
inline void pointwise(const Node& /*node*/, Output& w, double& energy, Field u, real h1, real g11,
                      real g22, real g33, real g12, real g13, real g23) {
  w.r = h1 * dot(g11, g12, g13, u.r, u.s, u.t);
  w.s = h1 * dot(g12, g22, g23, u.r, u.s, u.t);
  w.t = h1 * dot(g13, g23, g33, u.r, u.s, u.t);
  energy = dot(w.r, w.s, w.t, u.r, u.s, u.t);
}
