#include "tuner/shortlist.hpp"

#include <algorithm>

#include "jit/code_object.hpp"

namespace semtune::core {
namespace {

std::size_t count_repeats(const std::vector<BuildResult>& built) {
  std::size_t repeats = 0;
  for (auto next = built.begin(); next != built.end(); ++next) {
    if (std::any_of(built.begin(), next, std::bind_front(is_same_kernel, std::cref(*next))))
      ++repeats;
  }
  return repeats;
}

const Strategy& strategy_in(const BuildResult& built) { return built.candidate.strategy; }

}  // namespace

bool is_same_kernel(const BuildResult& one, const BuildResult& other) {
  return one.ok() && other.ok() && one.candidate.schedule == other.candidate.schedule &&
         one.binary.resources == other.binary.resources &&
         machine_code_hash(one.binary.code) == machine_code_hash(other.binary.code);
}

Shortlist build_shortlist(const Request& request, const Target& target, Builder& builder,
                          const std::vector<Ceiling>& ceilings, const Deadline& deadline) {
  std::vector<Candidate> first;
  std::ranges::transform(ceilings, std::back_inserter(first), &Ceiling::candidate);
  std::ranges::move(make_candidates(request.problem, target, request.strategies(target)),
                    std::back_inserter(first));
  std::vector<BuildResult> built = builder.build(first, deadline, ceilings.size() + 1);
  Shortlist list{.ceilings = {built.begin(), built.begin() + std::ssize(ceilings)}};
  built.erase(built.begin(), built.begin() + std::ssize(ceilings));

  while (request.settings.effort == Effort::normal) {
    const std::vector<Strategy> wanted = request.strategies(target, count_repeats(built));
    std::vector<Strategy> added = wanted;
    for (const BuildResult& result : built) std::erase(added, strategy_in(result));
    if (added.empty()) break;
    std::ranges::move(builder.build(make_candidates(request.problem, target, added), deadline),
                      std::back_inserter(built));
    std::ranges::sort(built, {}, [&](const BuildResult& result) {
      return std::ranges::find(wanted, strategy_in(result));
    });
  }
  list.candidates = std::move(built);
  return list;
}

}  // namespace semtune::core
