// The viscous operator in its full stress form.
#include "element/operators/metrics.h"

inline void pointwise(const Node& node, Output& au, Output& av, Output& aw, Field u, Field v,
                      Field w, real h1, real drdx, real dsdx, real dtdx, real drdy, real dsdy,
                      real dtdy, real drdz, real dsdz, real dtdz, real jacinv) {
  const Metrics metrics{drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz};
  const Triple du = metrics.gradient(u);
  const Triple dv = metrics.gradient(v);
  const Triple dw = metrics.gradient(w);
  const real scale = h1 * node.w3 * jacinv;
  const real xy = scale * (du.y + dv.x);
  const real xz = scale * (du.z + dw.x);
  const real yz = scale * (dv.z + dw.y);
  metrics.set_fluxes(au, 2 * scale * du.x, xy, xz);
  metrics.set_fluxes(av, xy, 2 * scale * dv.y, yz);
  metrics.set_fluxes(aw, xz, yz, 2 * scale * dw.z);
}
