// ax_helm on any element, with the geometry worked out from the coordinates.
#include "element/operators/cofactors.h"

inline void pointwise(const Node& node, Output& w, Field u, Field x, Field y, Field z,
                      const real* h) {
  const Tangents along(x, y, z);
  const Scale size = Scale::in_f32(size_of(along.r) + size_of(along.s) + size_of(along.t));
  const Cofactors c(times(size.down, along.r), times(size.down, along.s),
                    times(size.down, along.t));
  const Metrics metrics{c.r.x, c.s.x, c.t.x, c.r.y, c.s.y, c.t.y, c.r.z, c.s.z, c.t.z};
  const Triple du = metrics.gradient(u);
  w.direct = c.jacobian;  // It is not stored, and only shows an inverted element.
  const real scale = node.w3 * *h * (1 / c.jacobian) * size.up;
  metrics.set_fluxes(w, scale * du.x, scale * du.y, scale * du.z);
}
