// The strategies that a search tries, and their sources.
#pragma once

#include <optional>
#include <vector>

#include "space/pin.hpp"

namespace semtune::core {

// Says what a caller has ruled out.
struct Restriction {
  std::optional<Pin> pin;
  bool reproducible = false;
};

// They are listed in the order of preference that settles ties.
std::vector<const Family*> families_for(const Problem& problem, const Target& target);

// These two throw SEMTUNE_BAD_PIN, with the reason, if the strategy cannot run.
Schedule schedule_of(const Problem& problem, const Target& target, const Strategy& strategy);
Candidate make_candidate(const Problem& problem, const Target& target, const Strategy& strategy);

// The strategies are distinct, able to run, and in the order of preference that settles ties.
// Throws SEMTUNE_BAD_PIN, with the reason, if the restriction leaves none. `extra` adds to the
// number that the effort allows, and the list then still holds all that it held without.
std::vector<Strategy> strategies_for(const Problem& problem, const Target& target, Effort effort,
                                     const Restriction& restriction = {}, std::size_t extra = 0);

// The strategy that runs when nothing is timed: an exact pin's, or else the default as far as the
// pin leaves it, or the first candidate if that does not fit. Throws as strategies_for does.
Strategy untimed_strategy(const Problem& problem, const Target& target,
                          const Restriction& restriction);

// These change with any change to the candidates: the first with those of the quick and the normal
// effort, and the second with those of the exhaustive one.
std::string hash_of_usual_candidates(const Problem& problem, const Target& target,
                                     const Restriction& restriction);
std::string hash_of_all_candidates(const Problem& problem, const Target& target,
                                   const Restriction& restriction);

// Shortens the families' lists from their ends, in proportion to their shares. Each keeps its first
// strategy, even if that leaves more than `limit` in all.
void trim_to(std::size_t limit, std::vector<std::vector<Strategy>>& lists);

}  // namespace semtune::core
