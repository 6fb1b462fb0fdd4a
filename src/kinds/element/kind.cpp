#include "kinds/element/kind.hpp"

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
                settings.kind_options.erase("element_list");
                if (value == "1" || (value != "0" && parse_keyword<Switch>(value) == Switch::on))
                  settings.kind_options["element_list"] = "1";
              },
          .text =
              [](const Settings& settings) {
                return name_of(settings.kind_options.contains("element_list") ? Switch::on
                                                                              : Switch::off);
              }};
}

Operator element_operator_for(const ElementOperator& op) {
  const auto make_problem = [op](int lx, const Settings& settings) {
    const std::string& name = op.declared.name;
    const ElementPoints on(lx, settings);
    if (op.declared.needs_nodes && on.points.nodes.empty())
      fail(SEMTUNE_BAD_ARGUMENT, "{} needs the nodes of the basis that was set", name);
    if (on.interpolation && !op.takes_lxd())
      fail(SEMTUNE_BAD_ARGUMENT, "{} works only at the nodes, so it cannot take lxd", name);
    // The compiler finds what a user's function uses.
    if (flux_slots(op.declared) > 0 ||
        (!op.declared.own && op.declared.fields() > 0 && !op.declared.values_only))
      require_fit(op.declared, "derivatives", on.misfit.of_derivatives);
    if (op.declared.uses_weights) require_fit(op.declared, "weights", on.misfit.of_places);
    return std::make_shared<const ElementProblem>(op, settings.precision, on, settings);
  };
  return {.name = op.declared.name,
          .takes_numbering = op.declared.is_numbered(),
          .refused_option = op.takes_lxd() ? "" : "lxd",
          .make_problem = make_problem};
}

// The family `any` has the knobs of all the families of GPUs.
Family wildcard_for(const std::vector<Family>& families) {
  Family any{.name = "any", .group = element_families, .common_order = CommonOrder::never()};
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
  Kind kind{.families = {convect_family(), flat_family(), pencil_family(), kstep_family(),
                         one_d_family(), matrix_family(), simd_family()},
            .options = point_options()};
  kind.options.push_back(element_list_option());
  kind.families.push_back(wildcard_for(kind.families));
  kind.families.push_back(fdm_family());
  std::ranges::transform(built_in_element_operators(), std::back_inserter(kind.operators),
                         element_operator_for);
  return kind;
}

}  // namespace semtune::core
