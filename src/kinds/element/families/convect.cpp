#include "kinds/element/families/families.hpp"

namespace semtune::core {
namespace {
namespace convect {

Schedule schedule(const ElementProblem& problem, const Target& /*target*/,
                  const Strategy& strategy) {
  return with_columns(
      problem, strategy,
      kernel::ConvectLayout{problem.shape, strategy["eb"], strategy["stash"]}.values);
}

Refusal refuse_problem(const ElementProblem& problem, const Target& /*target*/) {
  if (problem.form == ElementForm::advection && problem.interpolation) return {};
  return "it serves only the operators of advection, with lxd";
}

}  // namespace convect
}  // namespace

Family convect_family() {
  return {.name = "convect",
          .file = "element/families/convect.h",
          .share = 8,
          .knobs = {eb_knob(),
                    {.name = "evenodd"},
                    {.name = "ahead", .most = max_lx},
                    {.name = "stash", .most = 3},
                    only_on_nvidia({.name = "pace", .most = max_lx}),
                    only_on_nvidia({.name = "relay"}),
                    only_on_nvidia({.name = "handover", .most = max_lx}),
                    only_on_nvidia({.name = "wide"}),
                    occupancy_knob(),
                    address_knob(),
                    once_knob()},
          .common_order = CommonOrder::never(),
          .schedule = on_own_problem(convect::schedule),
          .refuse_problem = on_own_problem(convect::refuse_problem),
          .refuse_strategy = on_own_problem(refuse_arithmetic),
          .fit = fill_block};
}

}  // namespace semtune::core
