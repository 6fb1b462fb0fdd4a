#pragma once

#include "libceed/api.hpp"

namespace semtune::ceed {

// For a deterministic resource, libCEED's back ends for GPUs read a new restriction's offsets on
// the host, and crash if they were given in the device's memory. This has them copied to the host
// first.
void accept_offsets_on_device(Ceed ceed);

}  // namespace semtune::ceed
