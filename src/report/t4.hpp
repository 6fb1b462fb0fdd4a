// Results in T4, the format that autotuners share, at its version 1.0.0.
#pragma once

#include "cache/entry.hpp"
#include "space/pin.hpp"
#include "support/json.hpp"

namespace semtune::core {

Json t4_results(const Entry& entry, const OwnFamily& own);

}  // namespace semtune::core
