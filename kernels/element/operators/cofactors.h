// What the operators share that work the geometry out from the coordinates.
#include "element/operators/scale.h"

// Holds the derivatives of the coordinates along r, s and t.
struct Tangents {
  Triple r, s, t;

  Tangents(const Field& x, const Field& y, const Field& z)
      : r{x.r, y.r, z.r}, s{x.s, y.s, z.s}, t{x.t, y.t, z.t} {}
};

// Holds J, and J times the gradients of r, s and t.
struct Cofactors {
  Triple r, s, t;
  real jacobian;

  Cofactors(const Triple& along_r, const Triple& along_s, const Triple& along_t)
      : r(cross(along_s, along_t)),
        s(cross(along_t, along_r)),
        t(cross(along_r, along_s)),
        jacobian(inner(along_r, r)) {}
};
