#include "tuner/shortlist.hpp"

#include <algorithm>

#include "jit/code_object.hpp"

namespace semtune::core {

std::string identity_of(const Binary& binary, const Schedule& schedule) {
  std::string text = fmt::format("{} {} {}", machine_code_hash(binary.code), schedule.threads,
                                 schedule.shared_bytes);
  for (const Launch& launch : schedule.launches)
    text += fmt::format(" {} {} {} {}", launch.blocks, launch.elements, launch.most_blocks,
                        launch.most_blocks_per_unit);
  for (const auto& [knob, value] : schedule.knobs) text += fmt::format(" {}={}", knob, value);
  return text + join(binary.entries, "");
}

bool is_same_kernel(const BuildResult& one, const BuildResult& other) {
  return one.ok() && other.ok() && one.candidate.schedule == other.candidate.schedule &&
         one.binary.resources == other.binary.resources &&
         one.binary.entries == other.binary.entries &&
         machine_code_hash(one.binary.code) == machine_code_hash(other.binary.code);
}

Shortlist build_shortlist(const Request& request, const Target& target, Builder& builder,
                          const std::vector<Ceiling>& ceilings, const Deadline& deadline) {
  require_gpu_if_raw(request.problem, target);
  const Space space = request.space(target);
  const std::unique_ptr<Searcher> searcher =
      request.method.start(space, {.effort = request.settings.effort});
  Shortlist list;
  std::vector<Strategy> proposed;
  std::vector<BuildResult> tried;
  for (std::size_t known = 0;; known = proposed.size()) {
    // The ceilings go with the first round, to keep the cores busy.
    std::vector<Candidate> round;
    if (tried.empty())
      std::ranges::transform(ceilings, std::back_inserter(round), &Ceiling::candidate);
    const auto first = std::ssize(round);
    for (const Strategy& strategy : searcher->propose()) {
      if (std::ranges::count(proposed, strategy) > 0) continue;
      proposed.push_back(strategy);
      if (space.refuse(strategy).empty()) {
        round.push_back(space.candidate(strategy));
      } else {
        searcher->observe({.strategy = strategy});
      }
    }
    if (proposed.size() == known) break;
    std::vector<BuildResult> built = builder.build(round, deadline, tried.empty() ? first + 1 : 0);
    list.ceilings.insert(list.ceilings.end(), built.begin(), built.begin() + first);
    built.erase(built.begin(), built.begin() + first);
    for (BuildResult& one : built) {
      const bool repeats =
          std::ranges::any_of(tried, std::bind_front(is_same_kernel, std::cref(one)));
      searcher->observe(
          {.strategy = one.candidate.strategy, .is_built = one.ok(), .repeats_another = repeats});
      tried.push_back(std::move(one));
    }
  }
  const auto strategy_of = [](const BuildResult& built) { return built.candidate.strategy; };
  for (const Strategy& strategy : searcher->finalists()) {
    if (const auto built = std::ranges::find(tried, strategy, strategy_of); built != tried.end())
      list.candidates.push_back(*built);
  }
  if (list.candidates.empty()) {
    fail(SEMTUNE_BAD_ARGUMENT, "the search '{}' has found nothing that can run {}",
         request.method.name, request.problem.title());
  }
  return list;
}

}  // namespace semtune::core
