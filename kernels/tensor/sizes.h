#pragma once

#include "platform/base.h"

namespace kernel {

// An operator is evaluated at an element's points, and its fields and results are stored at the
// nodes. Those are the options lxd and lx, and with one size they are the same.
constexpr int points_1d = SEMTUNE_POINTS_1D;
constexpr int plane_points = points_1d * points_1d;
constexpr int element_points = plane_points * points_1d;
constexpr int nodes_1d = SEMTUNE_NODES_1D;
constexpr int element_nodes = nodes_1d * nodes_1d * nodes_1d;

}  // namespace kernel
