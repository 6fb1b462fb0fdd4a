#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {
namespace streams {

Schedule schedule(const VectorProblem& problem, const Target& target, const Strategy& strategy) {
  const int value_bytes = problem.signature.outputs().front().value_bytes();
  return {.threads = threads_for(target, strategy),
          .launches = {{.elements = strategy["block"] * strategy["bytes"] / value_bytes}}};
}

std::vector<Strategy> proposals(const VectorProblem& /*problem*/, const Target& target,
                                SearchScope /*scope*/) {
  // On the CPU they only decide how short an array is left to one thread.
  if (!target.is_gpu())
    return {make_strategy("stream"), make_strategy("stream", {{"block", 1024}, {"bytes", 128}})};
  std::vector<Strategy> list;
  for (const int block : {256, 512, 1024, 128}) {
    for (const int bytes : {16, 32, 64, 8})
      list.push_back(make_strategy("stream", {{"block", block}, {"bytes", bytes}}));
  }
  return with_cache_hints(list, 3, target);
}

}  // namespace streams
}  // namespace

Family stream_family() {
  return {
      .name = "stream",
      .group = name_of(VectorForm::stream),
      .file = "vector/families/stream.h",
      .runs_on = RunsOn::both,
      .knobs =
          {block_knob(),
           {.name = "bytes", .default_value = 16, .least = 8, .most = 128, .power_of_two = true},
           run_evict_knob(),
           once_knob()},
      .knobs_left_off = platform_knobs(),
      .common_order = CommonOrder::always(),
      .schedule = on_own_problem(streams::schedule),
      .proposals = on_own_problem(streams::proposals)};
}

}  // namespace semtune::core
