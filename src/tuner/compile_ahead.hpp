#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/residency.hpp"
#include "tuner/builder.hpp"
#include "tuner/request.hpp"

namespace semtune::core {

// Holds a candidate that was built with no device.
struct CompiledAhead {
  BuildResult built;
  std::string disassembly;             // AMD only
  std::optional<Residency> residency;  // GPUs only
  std::optional<Strategy> same_as;     // an earlier candidate with the same machine code
};

// Builds into the cache, with no device, all that tune, bench and verify will ask for with this
// request. Returns the candidates. Throws if they could not be kept.
std::vector<CompiledAhead> compile_ahead(const Request& request, const Target& target,
                                         const Log& log);

}  // namespace semtune::core
