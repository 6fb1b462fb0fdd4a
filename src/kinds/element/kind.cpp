#include "kinds/element/kind.hpp"

#include "kinds/element/families/families.hpp"
#include "kinds/element/operators.hpp"

namespace semtune::core {
namespace {

Option basis_option() {
  return {.name = "basis",
          .values = join(words(BasisKind{})),
          .meaning = "the nodes of the derivative matrix",
          .assign = [](Settings& settings, std::string_view value) {
            settings.kind_options["basis"] = name_of(parse_keyword<BasisKind>(value));
          }};
}

Basis basis_in(const Settings& settings, int lx) {
  const auto* own = settings.object<Basis>("basis");
  if (own == nullptr)
    return make_basis(parse_keyword<BasisKind>(settings.kind_option("basis", "gll")), lx);
  if (own->lx() != lx) {
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but the basis that was set has {} points", lx, own->lx());
  }
  return *own;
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

Operator as_element_operator(const Declaration& op) {
  return {.name = op.name, .make_problem = [op](int lx, const Settings& settings) {
            Basis basis = basis_in(settings, lx);
            if (op.needs_nodes && basis.nodes.empty()) {
              fail(SEMTUNE_BAD_ARGUMENT, "{} needs the nodes of the basis that was set", op.name);
            }
            return std::make_shared<const ElementProblem>(op, settings.precision, std::move(basis));
          }};
}

Kind element_kind() {
  Kind kind{.families = {flat_family(), pencil_family(), kstep_family(), one_d_family(),
                         matrix_family(), simd_family()},
            .options = {basis_option()}};
  kind.families.push_back(wildcard_for(kind.families));
  std::ranges::transform(built_in_element_operators(), std::back_inserter(kind.operators),
                         as_element_operator);
  return kind;
}

}  // namespace semtune::core
