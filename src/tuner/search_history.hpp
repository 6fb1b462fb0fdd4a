#pragma once

#include "tuner/candidate_set.hpp"

namespace semtune::core {

// Holds all that a search by times has tried, and the few that go to the race.
struct SearchHistory {
  std::vector<BuildResult> finalists;
  std::vector<CandidateResult> results;
  SearchRecord record;
  bool short_of_time = false;
  bool has_passing_failure = false;

  // The finalists can all fail at the timed size. This notes why, and puts the next best in their
  // place. Returns whether there are any.
  bool replace_finalists(const Request& request, Context& context, const CandidateSet& failed);
  // Completes the decision that the race has made.
  void add_to(Decision& decision) const;
};

}  // namespace semtune::core
