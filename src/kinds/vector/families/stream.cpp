#include "kinds/vector/families/families.hpp"

namespace semtune::core {
namespace {

Schedule stream_schedule(const VectorProblem& problem, const Target& target,
                         const Strategy& strategy) {
  const int value_bytes =
      problem.signature.arrays.front().type == ValueType::byte ? 1 : problem.real_bytes();
  return {.threads = threads_for(target, strategy),
          .launches = {{.elements = strategy["block"] * strategy["bytes"] / value_bytes}}};
}

}  // namespace

Family stream_family() {
  return {
      .name = "stream",
      .file = "vector/families/stream.h",
      .runs_on = RunsOn::both,
      .knobs =
          {block_knob(),
           {.name = "bytes", .default_value = 16, .least = 8, .most = 128, .power_of_two = true},
           run_evict_knob(),
           once_knob()},
      .common_order = CommonOrder::always(),
      .schedule = on_own_problem(stream_schedule),
      .refuse_strategy = refuse_block};
}

}  // namespace semtune::core
