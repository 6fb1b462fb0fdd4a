// The arrays that the other operators take, from the coordinates.
#include "element/operators/cofactors.h"

inline void pointwise(const Node& node, Output& drdx, Output& dsdx, Output& dtdx, Output& drdy,
                      Output& dsdy, Output& dtdy, Output& drdz, Output& dsdz, Output& dtdz,
                      Output& jacinv, Output& b, Output& g11, Output& g22, Output& g33, Output& g12,
                      Output& g13, Output& g23, Field x, Field y, Field z) {
  // All is worked out for tangents of about unit length, and then scaled back.
  const Tangents along(x, y, z);
  const Scale r = Scale::near(size_of(along.r));
  const Scale s = Scale::near(size_of(along.s));
  const Scale t = Scale::near(size_of(along.t));
  const Cofactors c(times(r.down, along.r), times(s.down, along.s), times(t.down, along.t));
  const auto spread = [](const Triple& cofactor, Output& by_x, Output& by_y, Output& by_z) {
    by_x.direct = cofactor.x;
    by_y.direct = cofactor.y;
    by_z.direct = cofactor.z;
  };
  spread(times(t.up, times(s.up, c.r)), drdx, drdy, drdz);
  spread(times(r.up, times(t.up, c.s)), dsdx, dsdy, dsdz);
  spread(times(s.up, times(r.up, c.t)), dtdx, dtdy, dtdz);
  // Adding zero takes the sign from a Jacobian of -0, which is no inverted element's.
  const real inverse = 1 / (c.jacobian + 0);
  jacinv.direct = inverse * r.down * s.down * t.down;
  b.direct = node.w3 * c.jacobian * r.up * s.up * t.up;
  const real scale = node.w3 * inverse;
  g11.direct = scale * inner(c.r, c.r) * (s.up * r.down * t.up);
  g22.direct = scale * inner(c.s, c.s) * (t.up * s.down * r.up);
  g33.direct = scale * inner(c.t, c.t) * (r.up * t.down * s.up);
  g12.direct = scale * inner(c.r, c.s) * t.up;
  g13.direct = scale * inner(c.r, c.t) * s.up;
  g23.direct = scale * inner(c.s, c.t) * r.up;
}
