// Decisions that were made before: in this process's memory, or in a cache.
#pragma once

#include <optional>

#include "tuner/search.hpp"

namespace semtune::core {

// Without an effort, a strategy that was not timed. A binary that is missing is rebuilt, and one
// that is not known to have passed is verified, but neither is timed again. If that fails it warns
// and gives nothing; under load-only, or with no compiler, it throws.
std::optional<Decision> recall(Job& job, const Key& key, std::optional<Effort> effort);

// Whether a cache has an entry that `recall` has yet to refuse.
bool is_stored(const Job& job, const Key& key, std::optional<Effort> effort);

// In memory and in the writable cache, unless it is provisional.
Decision keep(Job& job, Decision decision);

// The kernel that an entry names. Throws if this job could not have chosen it.
Candidate candidate_of(const Job& job, const Entry& entry);

}  // namespace semtune::core
