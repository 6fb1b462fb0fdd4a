#pragma once

#include "tuner/candidate_set.hpp"
#include "tuner/timing_setup.hpp"

namespace semtune::core {

// Verifies candidates one at a time, and times each just well enough to guide a search.
class Evaluator {
 public:
  Evaluator(const Request& request, Context& context, int size_class);

  // Its time counts only if it has samples. A kernel that is well behind `best_us` gets only one.
  // The binary may be replaced by a new build.
  CandidateResult evaluate(BuildResult& built, double best_us, bool has_ended_two_runs);

 private:
  void time(CandidateSet& alone, const LoadedKernel& kernel, double best_us,
            CandidateResult& result);

  const Request& request_;
  Context& context_;
  Verifier verifier_;
  TimingSetup setup_;
  std::map<std::string, CandidateResult> timed_;  // by the kernels' identities
  std::optional<int> least_scratch_;              // of those
};

}  // namespace semtune::core
