// ax_helm on any element, with the geometry worked out from the coordinates.
#include "element/operators/cofactors.h"

inline void pointwise(const Node& node, Output& w, Field u, Field x, Field y, Field z,
                      const real* h) {
  const Cofactors c(x, y, z);
  const Metrics metrics{c.r.x, c.s.x, c.t.x, c.r.y, c.s.y, c.t.y, c.r.z, c.s.z, c.t.z};
  const Triple du = metrics.gradient(u);
  const real scale = node.w3 * *h * (1 / c.jacobian);
  metrics.set_fluxes(w, scale * du.x, scale * du.y, scale * du.z);
}
