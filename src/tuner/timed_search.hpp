// Runs a searcher that needs times. The compilers work on what it has proposed, while the device
// verifies and times what they have finished.
#pragma once

#include "tuner/context.hpp"
#include "tuner/decision.hpp"

namespace semtune::core {

// Holds all that such a search has tried, and the few that go to the race.
struct SearchHistory {
  std::vector<BuildResult> finalists;
  std::vector<CandidateResult> results;
  SearchRecord record;
  bool short_of_time = false;
  bool has_passing_failure = false;

  // Completes the decision that the race has made.
  void add_to(Decision& decision) const;
};

// Gives nothing if the request's searcher needs no times. Throws NoKernelWorks if nothing passes.
std::optional<SearchHistory> search_by_times(const Request& request, Context& context,
                                             int size_class, const Deadline& deadline);

}  // namespace semtune::core
