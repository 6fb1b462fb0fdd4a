// ax_helm, for a solve that also needs its energy.
inline void pointwise(const Node& node, Output& au, double& uau, Field u, real h1, real g11,
                      real g22, real g33, real g12, real g13, real g23) {
  const Output terms = geometry_at(node, g11, g22, g33, g12, g13, g23).helmholtz(u, h1, 0);
  au.r = terms.r;
  au.s = terms.s;
  au.t = terms.t;
  uau = energy(u, au);
}
