// Decisions that were made before: in this process's memory, or in a cache.
#pragma once

#include <optional>

#include "tuner/search.hpp"

namespace semtune::core {

// Without an effort, a strategy that was not timed. If the binary is missing, the winner is rebuilt
// and verified, but not timed again.
std::optional<Decision> recall(Job& job, const Key& key, std::optional<Effort> effort);

// In memory and in the writable cache.
Decision keep(Job& job, Decision decision);

// The kernel that an entry names. Throws if this job could not have chosen it.
Candidate candidate_of(const Job& job, const Entry& entry);

}  // namespace semtune::core
