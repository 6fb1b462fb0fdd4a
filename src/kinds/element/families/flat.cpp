#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace flat {

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  const int threads = strategy["chunk"];
  return with_layout(problem, kernel::FlatLayout{problem.shape, threads}.values,
                     {.threads = threads,
                      .launches = {{.blocks = problem.element_points(), .elements = threads}}});
}

Refusal refuse_problem(const ElementProblem& problem, const Target& target) {
  if (problem.needs_numbering || problem.signature.lists_elements)
    return "it cannot read through a numbering or a list of elements";
  if (problem.shape.flux_slots > 0) return "it serves only operators without fluxes";
  for (const ArraySpec& array : problem.signature.arrays) {
    if (array.is_field() && (!array.is_one_run() || array.value_bytes() != problem.real_bytes()))
      return "it serves only fields of one component, in the plan's precision";
  }
  return refuse_two_sizes(problem, target);
}

// With fewer threads, each one's share of the elements would be too long to unroll.
Refusal refuse_strategy(const Problem& /*problem*/, const Target& /*target*/,
                        const Strategy& strategy) {
  return strategy["chunk"] < 64 ? "flat needs a chunk of at least 64" : "";
}

}  // namespace flat
}  // namespace

Family flat_family() {
  return {.name = "flat",
          .file = "element/families/flat.h",
          .share = 2,
          .knobs = {chunk_knob(),
                    only_on_nvidia({.name = "relay"}),
                    occupancy_knob(),
                    address_knob(),
                    {.name = "evict"},
                    once_knob(),
                    contract_knob()},
          .common_order = unless_summing(),
          .schedule = on_own_problem(flat::schedule),
          .refuse_problem = on_own_problem(flat::refuse_problem),
          .refuse_strategy = flat::refuse_strategy};
}

}  // namespace semtune::core
