#pragma once

#include "platform/base.h"

namespace kernel {

// Only the families batch and diagonal, and the checks of an operator, run in fewer than three.
#if defined(SEMTUNE_DIM)
constexpr int dim = SEMTUNE_DIM;
#else
constexpr int dim = 3;
#endif
constexpr int points_in(int side) { return points_with(side, dim); }

// An operator is evaluated at an element's points, and its fields and results are stored at the
// nodes. Those are the options lxd and lx, and with one size they are the same.
constexpr int points_1d = SEMTUNE_POINTS_1D;
constexpr int plane_points = points_1d * points_1d;
constexpr int element_points = points_in(points_1d);
constexpr int nodes_1d = SEMTUNE_NODES_1D;
constexpr int element_nodes = points_in(nodes_1d);

}  // namespace kernel
