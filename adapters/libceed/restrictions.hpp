#pragma once

#include "libceed/api.hpp"

namespace semtune::ceed {

// For a deterministic resource, libCEED's back ends for GPUs build tables for each new restriction,
// on one core, and crash if its offsets are in the device's memory. A served operator needs only
// the offsets. So this keeps those on the host, and has libCEED make its own restriction if one is
// ever applied.
void take_over_restrictions(Ceed ceed);

}  // namespace semtune::ceed
