#pragma once

#include <optional>
#include <vector>

#include "space/pin.hpp"

namespace semtune::core {

// What a caller has ruled out.
struct Restriction {
  std::optional<Pin> pin;
  bool reproducible = false;
};

// A kernel that is ready to compile.
struct Candidate {
  Strategy strategy;
  LaunchShape shape;
  Source source;
};

// Exists for every problem.
Strategy default_strategy(const Problem& problem, const Target& target);

// Throws SEMTUNE_BAD_PIN if the strategy cannot run.
Candidate make_candidate(const Problem& problem, const Target& target, const Strategy& strategy);

// The strategies to try: distinct, able to run, and in the order of preference that settles ties.
// Throws SEMTUNE_BAD_PIN, with the reason, if the restriction leaves none.
std::vector<Strategy> strategies_for(const Problem& problem, const Target& target, Effort effort,
                                     const Restriction& restriction = {});

// Shortens the families' lists from their ends, in proportion to their shares. Each keeps its first
// strategy, even if that leaves more than `limit` in all.
void trim_to(std::size_t limit, std::vector<std::vector<Strategy>>& lists);

// An element operator's function alone, on one element.
Candidate plain_candidate(const Problem& problem, const Target& target);

// Plain streaming kernels with the problem's reads and writes; the usual best comes first. They
// count in points.
std::vector<Candidate> ceiling_candidates(const Problem& problem, const Target& target);

}  // namespace semtune::core
