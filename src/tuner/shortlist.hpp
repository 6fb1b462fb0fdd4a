// Chooses and builds a request's candidates. Only the compiler can tell which strategies come to
// the same kernel, so the choice is not complete until they are built.
#pragma once

#include <vector>

#include "tuner/builder.hpp"
#include "tuner/request.hpp"

namespace semtune::core {

// Holds the candidates, in the order of preference, and the ceilings that were built with them.
struct Shortlist {
  std::vector<BuildResult> candidates;
  std::vector<BuildResult> ceilings;
};

// Whether both have binaries, with the same machine code and the same launches.
bool is_same_kernel(const BuildResult& one, const BuildResult& other);

// At the normal effort, each candidate that repeats another makes room for one more. The ceilings
// and the first candidate are built however short the time is.
Shortlist build_shortlist(const Request& request, const Target& target, Builder& builder,
                          const std::vector<Ceiling>& ceilings = {},
                          const Deadline& deadline = Deadline());

}  // namespace semtune::core
