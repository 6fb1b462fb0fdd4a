// The vortex criterion: the middle eigenvalue of S² + Ω², which is the symmetric part of the
// velocity gradient's square.
#include "element/operators/scale.h"

// This solves 4y³ - 3y = c, for c from -1 to 1. The root that lies apart from the other two is at 1
// - gap, and Newton's method finds it fast. That needs no arccos, so it vectorises and has no NaN
// to give.
inline real middle_root(real c) {
  const real d = fabs(c) < 1 ? 1 - fabs(c) : 0;
  real gap = d * fma(d, fma(d, real(0.0064), real(0.01646)), real(1) / 9);
  // The reciprocal of the slope is refined along with it, which spares the divisions.
  real reciprocal = fma(d, real(0.055), real(0.109));
  SEMTUNE_UNROLL
  for (int step = 0; step < (sizeof(real) == 8 ? 3 : 2); ++step) {
    const real factor = fma(real(-2), gap, real(3));
    reciprocal *= fma(factor * fma(real(6), gap, real(-3)), reciprocal, real(2));
    gap = fma(fma(-gap * factor, factor, d), reciprocal, gap);
  }
  const real root = (sqrt(3 * gap * (2 - gap)) + gap - 1) / 2;
  return c < 0 ? -root : root;
}

inline real middle_eigenvalue(real xx, real yy, real zz, real xy, real xz, real yz) {
  const real mean = (xx + yy + zz) * (real(1) / 3);
  xx -= mean;
  yy -= mean;
  zz -= mean;
  const real size =
      sqrt(fma(real(2), dot(xy, xz, yz, xy, xz, yz), dot(xx, yy, zz, xx, yy, zz)) * (real(1) / 6));
  // It is scaled at each step, since the determinant is of the sixth power of the gradient.
  const real scale = 1 / (size > 0 ? size : 1);
  const real minors = dot(xx * scale, xy * scale, xz * scale, fma(yy, zz, -yz * yz),
                          fma(xz, yz, -xy * zz), fma(xy, yz, -xz * yy));
  return fma(2 * size, middle_root(minors * scale * scale / 2), mean);
}

inline void pointwise(const Node& /*node*/, Output& l2, Field u, Field v, Field w, real drdx,
                      real dsdx, real dtdx, real drdy, real dsdy, real dtdy, real drdz, real dsdz,
                      real dtdz, real jacinv) {
  const Metrics metrics{drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz};
  const auto gradient = [&](const Field& field) {
    const Triple g = metrics.gradient(field);
    return Triple{jacinv * g.x, jacinv * g.y, jacinv * g.z};
  };
  const Triple du = gradient(u);
  const Triple dv = gradient(v);
  const Triple dw = gradient(w);
  // The eigenvalue is found by way of the gradient's fourth power.
  const Scale size = Scale::in_f32(size_of(du) + size_of(dv) + size_of(dw));
  const Triple a = times(size.down, du);
  const Triple b = times(size.down, dv);
  const Triple c = times(size.down, dw);
  const auto squared = [&](const Triple& row) {
    return Triple{dot(row.x, row.y, row.z, a.x, b.x, c.x), dot(row.x, row.y, row.z, a.y, b.y, c.y),
                  dot(row.x, row.y, row.z, a.z, b.z, c.z)};
  };
  const Triple x = squared(a);
  const Triple y = squared(b);
  const Triple z = squared(c);
  l2.direct = middle_eigenvalue(x.x, y.y, z.z, (x.y + y.x) / 2, (x.z + z.x) / 2, (y.z + z.y) / 2) *
              size.up * size.up;
}
