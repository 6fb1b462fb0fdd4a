// ax_helm on parallelepipeds, whose geometry is six constants per element.
inline void pointwise(const Node& node, Output& w, Field u, const real* g, const real* h) {
  const real scale = node.w3 * *h;
  w.r = scale * dot(g[0], g[3], g[4], u.r, u.s, u.t);
  w.s = scale * dot(g[3], g[1], g[5], u.r, u.s, u.t);
  w.t = scale * dot(g[4], g[5], g[2], u.r, u.s, u.t);
}
