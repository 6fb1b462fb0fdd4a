// ax_helm plus the mass term, in one pass.
#include "element/operators/ax_helm.h"

inline void pointwise(const Node& node, Output& w, Field u, real h1, real g11, real g22, real g33,
                      real g12, real g13, real g23, real h2, real b) {
  pointwise(node, w, u, h1, g11, g22, g33, g12, g13, g23);
  w.direct = h2 * b * u.value;
}
