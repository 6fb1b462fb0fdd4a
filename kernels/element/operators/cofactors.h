// What the operators share that work the geometry out from the coordinates.
#include "element/operators/metrics.h"

// Holds J, and J times the gradients of r, s and t.
struct Cofactors {
  Triple r, s, t;
  real jacobian;

  Cofactors(const Field& x, const Field& y, const Field& z)
      : r(cross({x.s, y.s, z.s}, {x.t, y.t, z.t})),
        s(cross({x.t, y.t, z.t}, {x.r, y.r, z.r})),
        t(cross({x.r, y.r, z.r}, {x.s, y.s, z.s})),
        jacobian(inner({x.r, y.r, z.r}, r)) {}
};
