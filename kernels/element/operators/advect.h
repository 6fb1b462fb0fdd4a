// Subtracts the advection of the velocity by itself.
#include "element/operators/speeds.h"

template <class... Metric>
void pointwise(const Node& node, Output& fx, Output& fy, Output& fz, Field vx, Field vy, Field vz,
               Metric... metrics) {
  const Speeds here = speeds(node, vx.value, vy.value, vz.value, metrics...);
  fx.direct = here.times_gradient_of(vx);
  fy.direct = here.times_gradient_of(vy);
  fz.direct = here.times_gradient_of(vz);
}
