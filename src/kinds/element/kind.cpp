#include "kinds/element/kind.hpp"

#include "kinds/element/diagonal.hpp"
#include "kinds/element/families/families.hpp"
#include "kinds/element/operators.hpp"

namespace semtune::core {
namespace {

// The cache key stores element_list=on as 1.
Option element_list_option() {
  return {.name = "element_list",
          .values = join(words(Switch{})),
          .meaning = "an element operator takes the numbers of its elements as its last input",
          .assign =
              [](Settings& settings, std::string_view value) {
                const bool on =
                    value == "1" || (value != "0" && parse_keyword<Switch>(value) == Switch::on);
                settings.problem.element_list = on ? Switch::on : Switch::off;
              },
          .text = [](const Settings& settings) { return name_of(settings.problem.element_list); }};
}

Operator element_operator_for(ElementOperator given) {
  const auto shared = std::make_shared<const ElementOperator>(std::move(given));
  const auto make_problem = [shared](int lx,
                                     const ProblemSpec& spec) -> std::shared_ptr<const Problem> {
    const ElementOperator& op = *shared;
    const std::string& name = op.declared.name;
    const ElementPoints on(lx, spec);
    if (op.declared.needs_nodes && on.points.nodes.empty())
      fail(SEMTUNE_BAD_ARGUMENT, "{} needs the nodes of the basis that was set", name);
    if (on.interpolation && !op.takes_lxd())
      fail(SEMTUNE_BAD_ARGUMENT, "{} works only at the nodes, so it cannot take lxd", name);
    const auto has_flux = [](const ArraySpec& output) { return has_flux_terms(output.terms); };
    // The compiler finds what a user's function uses.
    if (!op.declared.own && op.declared.has_input(Terms::value_and_gradient))
      require_fit(op.declared, "derivatives", on.misfit.of_derivatives);
    if (op.declared.uses_weights) require_fit(op.declared, "weights", on.misfit.of_places);
    const auto problem = std::make_shared<const ElementProblem>(op, spec.precision, on, spec);
    if (std::ranges::any_of(op.declared.outputs, has_flux))
      require_fit(op.declared, "derivatives", problem->misfit.of_derivatives);
    if (spec.assemble == Assembly::none) return problem;
    return std::make_shared<const DiagonalProblem>(*problem, spec);
  };
  const ElementOperator& op = *shared;
  return {.name = op.declared.name,
          .takes_numbering = op.declared.is_numbered(),
          .serves_any_dim = op.declared.own,
          .refuses_lxd = !op.takes_lxd(),
          .make_problem = make_problem};
}

// The family `any` has the knobs of all the families of GPUs.
Family wildcard_for(const std::vector<Family>& families) {
  Family any{.name = "any", .common_order = CommonOrder::never()};
  for (const Family& family : families) {
    if (family.runs_on != RunsOn::gpu) continue;
    for (const Knob& knob : family.knobs) {
      if (std::ranges::count(any.knobs, knob.name, &Knob::name) == 0) any.knobs.push_back(knob);
    }
  }
  return any;
}

}  // namespace

Operator as_element_operator(const Declaration& op) { return element_operator_for({op}); }

Kind element_kind() {
  std::vector<Family> group{convect_family(), flat_family(),  pencil_family(),
                            kstep_family(),   one_d_family(), matrix_family(),
                            simd_family(),    batch_family(), corners_family()};
  group.push_back(wildcard_for(group));
  Kind kind{.options = point_options()};
  kind.groups.push_back(std::move(group));
  kind.groups.push_back({diagonal_family()});
  kind.options.push_back(element_list_option());
  kind.options.push_back(keyword_option(
      "assemble", "", [](auto& settings) -> auto& { return settings.problem.assemble; },
      "the plan gives the diagonal of your operator, or its blocks at each node"));
  for (ElementOperator& op : built_in_element_operators())
    kind.operators.push_back(element_operator_for(std::move(op)));
  return kind;
}

}  // namespace semtune::core
