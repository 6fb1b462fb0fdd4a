#pragma once

#include <string>
#include <vector>

#include "tuner/builder.hpp"

namespace semtune::core {

struct Prebuilt {
  Built built;
  std::string disassembly;  // AMD only
};

// Builds into the cache, with no device, all that tune, bench and verify will ask for under these
// settings. Returns the candidates. Throws if they could not be kept.
std::vector<Prebuilt> prebuild(const Problem& problem, const Target& target,
                               const Settings& settings, const Log& log);

}  // namespace semtune::core
