#include "tuner/verify_all.hpp"

#include <algorithm>
#include <map>

#include "tuner/shortlist.hpp"
#include "tuner/stored.hpp"
#include "tuner/wrong_kernels.hpp"
#include "verify/verifier.hpp"

namespace semtune::core {
namespace {

// Holds a candidate or a stored winner.
struct KernelToCheck {
  BuildResult built;
  std::string entry;
};

std::vector<KernelToCheck> stored_winners(const Request& request, Context& context) {
  std::vector<KernelToCheck> winners;
  for (const auto& [entry, file] :
       context.store.list_for_problem(request.key(context.device_info(), 0))) {
    const std::optional<Binary> binary =
        context.store.find_binary(context.target(), entry.binary, entry.code_hash);
    if (!binary) continue;
    try {
      winners.push_back(
          {{.candidate = candidate_of(request.problem, context.target(), entry), .binary = *binary},
           file});
    } catch (const Error& error) {
      context.log.warn(fmt::format("ignoring {}: {}", file.string(), error.what()));
    }
  }
  return winners;
}

Verdict examine(const Request& request, Context& context, Verifier& verifier,
                const KernelToCheck& kernel) {
  const BuildResult& built = kernel.built;
  if (!built.ok()) return {.fault = built.failure};
  const std::string name =
      fmt::format("{}: {}{}", request.problem.title(), to_text(built.candidate.strategy),
                  kernel.entry.empty() ? "" : " from " + kernel.entry);
  if (context.faults.faulted.contains(name)) return {.fault = context.faults.faulted.at(name)};
  Verdict verdict;
  context.faults.run(name, request.hang_limit(), [&] {
    try {
      verdict = verifier.check(*context.load(request, built.binary, built.candidate.schedule));
      if (!verdict.ok())
        note_fault(request, context, built.binary, built.candidate.schedule, verdict.fault);
    } catch (const Error& error) {
      // After a fault this throws, since every later kernel would fail with the context.
      verifier.synchronize();
      verdict = {.fault = error.what()};
    }
  });
  if (verdict.ok()) {
    verdict.fault =
        earlier_fault(request, context, built.binary, built.candidate.schedule).value_or("");
  }
  return verdict;
}

// The kernels that disagree with the majority are the ones at fault.
void compare_bits(const std::vector<Verdict*>& verdicts) {
  std::map<std::string, int> votes;
  for (const Verdict* verdict : verdicts) ++votes[verdict->output_hash];
  if (votes.size() < 2) return;
  const auto usual = std::ranges::max_element(votes, {}, [](const auto& v) { return v.second; });
  for (Verdict* verdict : verdicts) {
    if (verdict->output_hash != usual->first) verdict->fault = "its bits differ from the others'";
  }
}

std::vector<KernelToCheck> to_check(std::vector<BuildResult> candidates) {
  std::vector<KernelToCheck> kernels;
  kernels.reserve(candidates.size());
  for (BuildResult& built : candidates) kernels.push_back({.built = std::move(built)});
  return kernels;
}

std::vector<KernelVerdict> verify_kernels(const Request& request, Context& context,
                                          const std::vector<KernelToCheck>& kernels) {
  Verifier verifier(*context.device, request.problem.signature, context.test_data(request));
  std::vector<KernelVerdict> verdicts(kernels.size());
  std::vector<Verdict*> common;
  for (std::size_t n = 0; n < kernels.size(); ++n) {
    context.log.progress("verifying", n, kernels.size());
    const auto& [built, entry] = kernels[n];
    verdicts[n] = {to_text(built.candidate.strategy), entry,
                   examine(request, context, verifier, kernels[n])};
    if (verdicts[n].verdict.ok() && keeps_common_order(request.problem, built.candidate.strategy)) {
      common.push_back(&verdicts[n].verdict);
    }
  }
  context.log.progress("verifying", kernels.size(), kernels.size());
  // A wrong binary may have the hash that an entry records, and the next run would then serve it.
  for (std::size_t n = 0; n < kernels.size(); ++n) {
    if (!verdicts[n].verdict.ok())
      context.store.discard_binary(context.target(), kernels[n].built.binary);
  }
  compare_bits(common);
  return verdicts;
}

}  // namespace

std::vector<KernelVerdict> verify_all(const Request& request, Context& context) {
  std::vector<KernelToCheck> kernels =
      to_check(build_shortlist(request, context.target(), context.builder).candidates);
  std::ranges::move(stored_winners(request, context), std::back_inserter(kernels));
  return verify_kernels(request, context, kernels);
}

std::vector<KernelVerdict> verify_strategies(const Request& request, Context& context,
                                             const std::vector<Strategy>& strategies) {
  return verify_kernels(request, context,
                        to_check(context.builder.build(
                            make_candidates(request.space(context.target()), strategies))));
}

}  // namespace semtune::core
