// The families batch and diagonal, which both work on a batch of elements.
#include "kinds/element/diagonal.hpp"
#include "kinds/element/families/families.hpp"
#include "with_host/batch_layout.h"

namespace semtune::core {
namespace {
namespace batch {

std::int64_t values_in(const ElementProblem& problem, const Target& target,
                       const Strategy& strategy) {
  const kernel::BatchCube cube(problem.shape, strategy["eb"], target.is_gpu());
  if (const auto* diagonal = dynamic_cast<const DiagonalProblem*>(&problem))
    return kernel::DiagonalLayout(cube, std::min(strategy["terms"], diagonal->terms)).values;
  return kernel::BatchLayout(cube, strategy["derivatives"] == 1,
                             target.is_gpu() && strategy["sums"] == 0)
      .values;
}

Schedule schedule(const ElementProblem& problem, const Target& target, const Strategy& strategy) {
  return with_layout(problem, target.is_gpu() ? values_in(problem, target, strategy) : 0,
                     {.threads = target.is_gpu() ? strategy["chunk"] : 1,
                      .launches = {{.elements = strategy["eb"]}}});
}

Refusal refuse_problem(const ElementProblem& problem, const Target& target) {
  if (problem.lx() <= 3 || !refuse_many_slots(problem, target).empty()) return {};
  return "from lx 4, it serves only what the other families cannot";
}

Refusal refuse_strategy(const ElementProblem& problem, const Target& target,
                        const Strategy& strategy) {
  if (strategy.knobs.contains("unroll") && strategy["unroll"] == 1) {
    const int entries = problem.signature.outputs().front().components();
    if (entries < 2 || entries > 9) return "unroll needs 2 to 9 entries at each node";
  }
  if (target.is_gpu()) {
    const bool is_long = strategy["eb"] * problem.element_points() > 16 * strategy["chunk"];
    return is_long && strategy.knobs.contains("ahead") && strategy["ahead"] > 0
               ? "ahead needs at most 16 points for each thread"
               : "";
  }
  const std::int64_t bytes = values_in(problem, target, strategy) * problem.real_bytes();
  if (bytes <= max_stack_bytes) return {};
  return fmt::format("a batch would need {} bytes of stack, and the limit is {}", bytes,
                     max_stack_bytes);
}

// The aim `threads` is met with whole elements if they are that small, so that a thread has the
// same point in each. `thread_points` then gives the elements, as far as the memory allows.
bool fit(const ElementProblem& problem, const Target& target, Seed& seed) {
  Strategy& strategy = seed.strategy;
  const int points = problem.element_points();
  if (const auto threads = seed.take("threads"))
    strategy.knobs["chunk"] = points > *threads ? *threads : *threads / points * points;
  int& eb = strategy.knobs["eb"];
  if (const auto each = seed.take("thread_points"))
    eb = std::clamp(strategy["chunk"] * *each / points, 1, eb_knob().most);
  const int room = target.is_gpu() ? target.max_shared_bytes / 2 : max_stack_bytes / 8;
  while (eb > 1 && values_in(problem, target, strategy) * problem.real_bytes() > room) eb /= 2;
  return true;
}

Family with_knobs(const std::string& name, std::vector<Knob> knobs, CommonOrder order) {
  knobs.insert(knobs.begin(), {eb_knob(), only_on_gpus(chunk_knob())});
  knobs.insert(knobs.end(), {occupancy_knob(), address_knob(), contract_knob()});
  return {.name = name,
          .file = fmt::format("element/families/{}.h", name),
          .runs_on = RunsOn::both,
          .share = 8,
          .knobs = knobs,
          .common_order = order,
          .schedule = on_own_problem(schedule),
          .refuse_strategy = on_own_problem(refuse_strategy),
          .fit = on_own_problem(fit)};
}

}  // namespace batch
}  // namespace

Family batch_family() {
  Family family = batch::with_knobs(
      "batch",
      {{.name = "derivatives", .keywords = {"points", "lines"}},
       only_on_gpus({.name = "ahead"}),
       only_on_gpus({.name = "sums", .keywords = {"elements", "block"}}),
       only_on_nvidia({.name = "prefetch"}),
       only_on_nvidia({.name = "relay"}),
       only_on_nvidia({.name = "wide"}),
       only_on_gpus({.name = "evict"}),
       once_knob(),
       pairs_knob()},
      CommonOrder::kept_if([](const Problem& problem, const Strategy& strategy) {
        return strategy["sums"] == 0 || unless_summing().is_kept_by(problem, strategy);
      }));
  family.refuse_problem = on_own_problem(batch::refuse_problem);
  return family;
}

Family diagonal_family() {
  return batch::with_knobs(
      "diagonal",
      {{.name = "terms", .default_value = 4, .least = 1, .most = kernel::TermPairs::most},
       {.name = "unroll"},
       {.name = "probe"}},
      CommonOrder::always());
}

}  // namespace semtune::core
