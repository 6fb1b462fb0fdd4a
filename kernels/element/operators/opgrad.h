// The weak gradient.
#include "element/operators/metrics.h"

inline void pointwise(const Node& node, Output& ux, Output& uy, Output& uz, Field u, real drdx,
                      real dsdx, real dtdx, real drdy, real dsdy, real dtdy, real drdz, real dsdz,
                      real dtdz) {
  const Triple du = Metrics{drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz}.gradient(u);
  ux.direct = node.w3 * du.x;
  uy.direct = node.w3 * du.y;
  uz.direct = node.w3 * du.z;
}
