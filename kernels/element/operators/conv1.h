// The derivative along a velocity.
#include "element/operators/metrics.h"

inline void pointwise(const Node& /*node*/, Output& du, Field u, real vx, real vy, real vz,
                      real drdx, real dsdx, real dtdx, real drdy, real dsdy, real dtdy, real drdz,
                      real dsdz, real dtdz, real jacinv) {
  const Triple slope = Metrics{drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz}.gradient(u);
  du.direct = jacinv * dot(vx, vy, vz, slope.x, slope.y, slope.z);
}
