#pragma once

#include "platform/base.h"

namespace kernel {

// Only the families batch and diagonal, and the checks of an operator, run in two dimensions.
#if defined(SEMTUNE_QUADRILATERALS)
constexpr int dim = 2;
#else
constexpr int dim = 3;
#endif
constexpr int points_in(int side) { return dim == 3 ? side * side * side : side * side; }

// An operator is evaluated at an element's points, and its fields and results are stored at the
// nodes. Those are the options lxd and lx, and with one size they are the same.
constexpr int points_1d = SEMTUNE_POINTS_1D;
constexpr int plane_points = points_1d * points_1d;
constexpr int element_points = points_in(points_1d);
constexpr int nodes_1d = SEMTUNE_NODES_1D;
constexpr int element_nodes = points_in(nodes_1d);

}  // namespace kernel
