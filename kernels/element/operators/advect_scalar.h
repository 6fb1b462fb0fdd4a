// Subtracts the advection of a scalar.
#include "element/operators/speeds.h"

template <class... Metric>
void pointwise(const Node& node, Output& fs, Field s, Field vx, Field vy, Field vz,
               Metric... metrics) {
  fs.direct = speeds(node, vx.value, vy.value, vz.value, metrics...).times_gradient_of(s);
}
