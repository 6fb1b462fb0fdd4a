// The arrays that the other operators take, from the coordinates.
#include "element/operators/cofactors.h"

inline void pointwise(const Node& node, Output& drdx, Output& dsdx, Output& dtdx, Output& drdy,
                      Output& dsdy, Output& dtdy, Output& drdz, Output& dsdz, Output& dtdz,
                      Output& jacinv, Output& b, Output& g11, Output& g22, Output& g33, Output& g12,
                      Output& g13, Output& g23, Field x, Field y, Field z) {
  const Cofactors c(x, y, z);
  const auto spread = [](const Triple& cofactor, Output& by_x, Output& by_y, Output& by_z) {
    by_x.direct = cofactor.x;
    by_y.direct = cofactor.y;
    by_z.direct = cofactor.z;
  };
  spread(c.r, drdx, drdy, drdz);
  spread(c.s, dsdx, dsdy, dsdz);
  spread(c.t, dtdx, dtdy, dtdz);
  jacinv.direct = 1 / c.jacobian;
  b.direct = node.w3 * c.jacobian;
  const real scale = node.w3 * jacinv.direct;
  g11.direct = scale * inner(c.r, c.r);
  g22.direct = scale * inner(c.s, c.s);
  g33.direct = scale * inner(c.t, c.t);
  g12.direct = scale * inner(c.r, c.s);
  g13.direct = scale * inner(c.r, c.t);
  g23.direct = scale * inner(c.s, c.t);
}
