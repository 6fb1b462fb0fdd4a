// Says whether a search learns, how far it goes, and what it starts from.
#pragma once

#include "tuner/context.hpp"

namespace semtune::core {

// Gives nothing where the seeds alone go to the race.
std::optional<SearchBudget> budget_to_learn(const Request& request, const Target& target);

// Whether the caller has asked for a longer search than the one that made this entry.
bool asks_for_more_than(const Request& request, const Target& target, const Entry& entry);

// Gives the best strategies of the same operator in the caches, at any size and on any chip.
std::vector<Strategy> hints_in_caches(const Request& request, const Context& context,
                                      const Key& key);

// Says what was timed, so that a search goes on only from times of the same thing.
inline std::string subject_of_search(const Problem& problem) {
  return hash_of(problem.title() + problem.scope_of_faults);
}

}  // namespace semtune::core
