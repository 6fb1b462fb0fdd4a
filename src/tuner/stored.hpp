// Decisions that were made before: in this process's memory, or in a cache.
#pragma once

#include <optional>

#include "tuner/search.hpp"

namespace semtune::core {

// Without an effort, it looks for a strategy that was not timed. A binary that is missing is
// rebuilt, and one that is not known to have passed is verified, but neither is timed again. If
// that fails it warns and gives nothing; under load-only, or with no compiler, it throws.
std::optional<Decision> find_decision(const Request& request, Context& context, const Key& key,
                                      std::optional<Effort> effort);

// The same for a stored winner that has the strategy in this key's pin, from any search.
std::optional<Decision> find_pinned_winner(const Request& request, Context& context,
                                           const Key& key);

// Whether a cache has an entry that `find_decision` has yet to refuse.
bool is_stored(const Context& context, const Key& key, std::optional<Effort> effort);

// Keeps the decision in memory, and unless it is provisional in the writable cache.
Decision store_decision(const Request& request, Context& context, Decision decision);

// The kernel that an entry names. Throws if a search could not have chosen it.
Candidate candidate_of(const Problem& problem, const Target& target, const Entry& entry);

// For a user's kernel, gives the stored keys that differ from this one at most in their sizes, and
// whose winners can run at the request's.
std::vector<Key> keys_at_other_sizes(const Request& request, const Context& context,
                                     const Key& key);

}  // namespace semtune::core
