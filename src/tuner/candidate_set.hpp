#pragma once

#include <optional>
#include <set>
#include <vector>

#include "measure/race.hpp"
#include "tuner/context.hpp"
#include "tuner/decision.hpp"
#include "verify/verifier.hpp"

namespace semtune::core {

// Says that every kernel of a set has failed to compile, to run or to agree with the reference. The
// problem itself may be sound, so other kernels are worth a try.
class NoKernelWorks : public Error {
 public:
  using Error::Error;
};

// Such a kernel would lose anyway, and the runtime reserves its scratch memory for every thread
// that the device can hold. So it is not even run.
inline bool spills_heavily(int scratch_bytes, int least_of_any) {
  return scratch_bytes > 256 + 2 * least_of_any;
}

// Keeps the candidates of one decision, verifies them, and records what becomes of each.
class CandidateSet {
 public:
  // Holds a candidate that has passed, loaded on the device.
  struct Verified {
    std::size_t number;
    std::shared_ptr<const LoadedKernel> kernel;
  };

  // A search that checks its candidates one at a time lends its own verifier, and does the
  // reporting.
  CandidateSet(const Request& request, Context& context, std::vector<BuildResult> built,
               Verifier* lent = nullptr);

  // Verifies the candidates that have not been tried, and returns those that pass and differ. Those
  // that spill heavily, and those that time_limit left out, are tried only if no other passes.
  // So is a new compile of a stored binary that was wrong, and only if it gives other code.
  // Throws NoKernelWorks if none is left.
  std::vector<Verified> verify_more();

  // Checks a candidate on these arrays too, and rules it out if it is wrong there.
  bool passes_on(TestArrays& arrays, const Verified& candidate);
  // Lets a supervisor learn which kernel faults on them, which a race would not show.
  void run_once_if_supervised(TestArrays& arrays, const Verified& candidate);

  [[nodiscard]] bool has_found_wrong_value() const { return found_wrong_value_; }

  [[nodiscard]] const CandidateResult& result(std::size_t number) const { return results_[number]; }
  [[nodiscard]] const BuildResult& built(std::size_t number) const { return built_[number]; }
  // Does work in which that candidate runs, under the eye of any supervisor.
  void watch(std::size_t number, const std::function<void()>& work);
  // Keeps a user's kernel that has faulted or hung from running again, in this process or another.
  void note_device_fault(std::size_t number, const std::string& reason);

  void record(std::size_t number, const RaceTiming& timing);

  // Makes this candidate the winner. The decision is provisional, with a warning, if circumstances
  // kept another from being tried.
  Decision decide(std::size_t number, const Key& key);

 private:
  [[nodiscard]] bool is_in_users_search() const {
    return lent_ != nullptr && request_.problem.is_raw;
  }
  [[nodiscard]] std::string name_of_kernel(std::size_t number) const;
  void accept(std::size_t number, BuildResult built);
  bool repeats_one_of(const std::vector<Verified>& passed, std::size_t number);
  bool was_wrong_before(std::size_t number);
  bool rebuild(std::size_t number);
  void build_one_more();
  std::vector<std::size_t> take_least_spilling();
  std::shared_ptr<const LoadedKernel> verify(std::size_t number, Verifier& verifier);
  std::shared_ptr<const LoadedKernel> verify_binary(std::size_t number, Verifier& verifier);
  bool passes(std::size_t number, const Verdict& verdict);
  void rule_out_as_wrong(std::size_t number, const std::string& fault);
  void rule_out(std::size_t number, Outcome outcome, const std::string& reason);
  [[noreturn]] void fail_for_all() const;

  const Request& request_;
  Context& context_;
  Verifier* lent_;
  std::vector<BuildResult> built_;
  std::vector<CandidateResult> results_;
  std::vector<std::size_t> untried_;  // they have binaries
  std::set<std::size_t> rebuilt_;
  bool found_wrong_value_ = false;
};

}  // namespace semtune::core
