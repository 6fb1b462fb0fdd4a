// Builds what a request's searcher proposes, and tells it what became of each strategy.
#pragma once

#include <vector>

#include "tuner/builder.hpp"
#include "tuner/request.hpp"

namespace semtune::core {

// Holds the finalists, in the order of preference, and the ceilings that were built with them.
struct Shortlist {
  std::vector<BuildResult> candidates;
  std::vector<BuildResult> ceilings;
};

// Whether both have binaries, with the same machine code and the same launches.
bool is_same_kernel(const BuildResult& one, const BuildResult& other);

// Gives the microseconds of each kernel that is right.
using KernelTimer =
    std::function<std::vector<std::optional<double>>(const std::vector<BuildResult>&)>;

// The ceilings and the first candidate are built however short the time is.
Shortlist build_shortlist(const Request& request, const Target& target, Builder& builder,
                          const std::vector<Ceiling>& ceilings = {},
                          const Deadline& deadline = Deadline(), const KernelTimer& timer = {});

}  // namespace semtune::core
