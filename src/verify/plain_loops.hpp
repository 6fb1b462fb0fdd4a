#pragma once

#include "device/device.hpp"
#include "model/problem.hpp"

namespace semtune::core {

// A reference for an operator that has none: the derivatives of sem/ around the operator's own
// function, which `plain` runs on the device, since a GPU node may have no host compiler. Every
// term counts, declared or not, so a wrong declaration shows. It must not outlive the device.
Reference plain_loops(const Device& device, const Problem& problem, const Binary& plain,
                      const LaunchShape& shape);

}  // namespace semtune::core
