#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace corners {

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  return with_layout(problem, 0,
                     {.threads = strategy["chunk"], .launches = {{.elements = strategy["eb"]}}});
}

Refusal refuse_problem(const ElementProblem& problem, const Target& /*target*/) {
  if (problem.shape.longest_side > 2)
    return "it needs two nodes and two points along each direction";
  return problem.op.reductions() > 0 ? "it has no reductions" : "";
}

Refusal refuse_strategy(const ElementProblem& problem, const Target& target,
                        const Strategy& strategy) {
  if (strategy["chunk"] % target.wave_size != 0) return "chunk must be whole waves";
  return strategy["eb"] * problem.element_points() % strategy["chunk"] != 0
             ? "the points of eb elements must be a multiple of chunk"
             : "";
}

bool fit(const ElementProblem& problem, const Target& /*target*/, Seed& seed) {
  const int points = seed.strategy["chunk"] * seed.take("thread_points").value_or(1);
  seed.strategy.knobs["eb"] = std::min(points / problem.element_points(), eb_knob().most);
  return true;
}

}  // namespace corners
}  // namespace

Family corners_family() {
  Knob eb = eb_knob();
  eb.default_value = 128;  // With the default chunk, this fits every dimension.
  return {.name = "corners",
          .file = "element/families/corners.h",
          .share = 8,
          .knobs = {eb,
                    chunk_knob(),
                    {.name = "ahead"},
                    only_on_nvidia({.name = "prefetch"}),
                    only_on_nvidia({.name = "relay"}),
                    only_on_nvidia({.name = "wide"}),
                    {.name = "evict"},
                    once_knob(),
                    pairs_knob(),
                    {.name = "team"},
                    occupancy_knob(),
                    address_knob(),
                    contract_knob()},
          .common_order = CommonOrder::never(),
          .schedule = on_own_problem(corners::schedule),
          .refuse_problem = on_own_problem(corners::refuse_problem),
          .refuse_strategy = on_own_problem(corners::refuse_strategy),
          .fit = on_own_problem(corners::fit)};
}

}  // namespace semtune::core
