#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {

Schedule one_d_schedule(const ElementProblem& problem, const Target& /*target*/,
                        const Strategy& strategy) {
  return with_layout(problem, kernel::OneDLayout{problem.shape}.values,
                     {.threads = strategy["chunk"]});
}

}  // namespace

Family one_d_family() {
  return {.name = "1d",
          .file = "element/families/1d.h",
          .knobs = {chunk_knob(), occupancy_knob(), address_knob(), contract_knob()},
          .common_order = unless_summing(),
          .schedule = on_own_problem(one_d_schedule),
          .refuse_problem = on_own_problem(refuse_two_sizes)};
}

}  // namespace semtune::core
