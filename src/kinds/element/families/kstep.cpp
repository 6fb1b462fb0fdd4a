#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace kstep {

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  return with_columns(problem, strategy,
                      kernel::KstepLayout{problem.shape, strategy["eb"], strategy["pad"]}.values);
}

Refusal refuse_strategy(const ElementProblem& problem, const Target& target,
                        const Strategy& strategy) {
  if (strategy["barrier"] == 1 && target.wave_size % problem.plane_points() != 0) {
    return fmt::format("barrier=wave needs lx squared ({}) to divide the wave size ({})",
                       problem.plane_points(), target.wave_size);
  }
  return refuse_arithmetic(problem, target, strategy);
}

}  // namespace kstep
}  // namespace

Family kstep_family() {
  return {.name = "kstep",
          .file = "element/families/kstep.h",
          .share = 2,
          .knobs = {eb_knob(),
                    {.name = "pad"},
                    {.name = "barrier", .keywords = {"block", "wave"}},
                    {.name = "packed"},
                    occupancy_knob(),
                    address_knob(),
                    {.name = "evict"},
                    once_knob(),
                    contract_knob(),
                    pairs_knob()},
          .common_order = CommonOrder::always(),
          .schedule = on_own_problem(kstep::schedule),
          .refuse_problem = on_own_problem(refuse_what_needs_batch),
          .refuse_strategy = on_own_problem(kstep::refuse_strategy),
          .fit = fill_block};
}

}  // namespace semtune::core
