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

// Says what tells a kernel that has a binary from others: its machine code and its launches.
std::string identity_of(const Binary& binary, const Schedule& schedule);
bool is_same_kernel(const BuildResult& one, const BuildResult& other);

// Nothing is timed here. The ceilings and the first candidate are built however short the time is.
Shortlist build_shortlist(const Request& request, const Target& target, Builder& builder,
                          const std::vector<Ceiling>& ceilings = {},
                          const Deadline& deadline = Deadline());

}  // namespace semtune::core
