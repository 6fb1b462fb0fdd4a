#include "kinds/element/problem.hpp"

#include <algorithm>

#include "kinds/element/declaration.hpp"
#include "kinds/element/plain_loops.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "kinds/streaming_ceiling.hpp"

namespace semtune::core {
namespace {

Signature signature_of(const ElementOperator& op, Precision precision, int points) {
  const ValueType type = real_type(precision);
  Signature signature;
  for (const ElementOutput& output : op.outputs) {
    signature.arrays.push_back(
        {.name = output.name, .type = type, .extent = {.values = points}, .access = Access::write});
  }
  for (const ElementInput& input : op.inputs) {
    const Extent extent{.values = input.per == ValuesPer::point ? points : input.values,
                        .elements = input.per == ValuesPer::call ? 0 : 1};
    signature.arrays.push_back({.name = input.name, .type = type, .extent = extent});
  }
  return signature;
}

HashedTable hashed(const Basis& basis) {
  std::string bytes;
  for (const auto* values : {&basis.derivative, &basis.weights, &basis.nodes}) {
    bytes += bytes_of(*values, Precision::f64);
  }
  return {.name = basis.name, .hash = hash_of(bytes)};
}

std::string macros_of(const ElementOperator& op) {
  const auto inputs_per = [&](ValuesPer per) {
    return mask_of(op.inputs, [&](const ElementInput& input) { return input.per == per; });
  };
  Words values;
  for (const ElementInput& input : op.inputs) values.push_back(std::to_string(input.values));
  return macro("FIELDS", op.fields) + macro("INDEPENDENT", op.independent ? 1 : 0) +
         macro("FLUX_OUTPUTS", mask_of(op.outputs, &ElementOutput::flux)) +
         macro("DIRECT_OUTPUTS", mask_of(op.outputs, &ElementOutput::direct)) +
         macro("POINT_INPUTS", inputs_per(ValuesPer::point)) +
         macro("ELEMENT_INPUTS", inputs_per(ValuesPer::element)) +
         macro("INPUT_VALUES", join(values));
}

std::string macros_of(const Basis& basis) {
  return macro("LX", basis.lx()) + macro("DERIVATIVE", real_literals(basis.derivative)) +
         macro("WEIGHTS", real_literals(basis.weights)) +
         (basis.nodes.empty() ? "" : macro("NODES", real_literals(basis.nodes)));
}

// A kernel that has passed on other data, or within another tolerance, has not passed on these.
std::string verification_rules_of(const ElementOperator& op) {
  std::string text = op.ill_conditioned ? "ill conditioned\n" : "";
  if (op.tolerance) text += fmt::format("tolerance {}\n", *op.tolerance);
  for (const ElementInput& input : op.inputs) {
    if (input.range)
      text += fmt::format("{} {} {}\n", input.name, input.range->least, input.range->most);
  }
  return text;
}

}  // namespace

ElementProblem::ElementProblem(ElementOperator declared, Precision real, Basis on)
    : op(std::move(declared)), basis(std::move(on)) {
  name = op.name;
  precision = real;
  parameters = {.integers = {{"lx", basis.lx()}}, .tables = {{"basis", hashed(basis)}}};
  signature = signature_of(op, precision, element_points());
  workload = {.points_per_element = element_points()};
  family_group = element_families;
  search_version = 1;
  is_users_own = op.own;
  if (op.own) reference_source = op.reference ? ReferenceSource::caller : ReferenceSource::compiled;
  verification_rules = verification_rules_of(op);
  operator_macros = macros_of(op);
  parameter_macros = macros_of(basis);
  own_files = {{"operator.h", operator_file(name, op.source)}};
}

Source ElementProblem::helper_source(const std::string& file, const Target& target, int threads,
                                     const std::string& more_macros) const {
  return assemble_source(
      *this, target,
      {.file = "element/checks/" + file,
       .macros = operator_macros + parameter_macros + more_macros,
       .knobs_left_off = {"address", "evict", "occupancy", "pace", "packed", "wide"},
       .schedule = {.threads = threads}});
}

Strategy ElementProblem::default_strategy(const Target& target) const {
  return make_strategy(target.is_gpu() ? "kstep" : "simd");
}

std::unique_ptr<TestData> ElementProblem::make_test_data(const BuildTools& tools) const {
  return make_element_test_data(*this, op.reference ? op.reference : plain_loops(*this, tools));
}

std::vector<Ceiling> ElementProblem::ceilings(const Target& target) const {
  return streaming_ceilings(*this, target);
}

void ElementProblem::check_source(const BuildTools& tools) const {
  if (!op.own) return;
  require_no_findings(op,
                      tools.compile(declaration_check_source(*this, tools.device.info().target)));
}

// On an H100, kstep and 1d win only on the smallest elements. Where pencil can run they keep their
// first guesses, and the rest would only cost compile time.
void ElementProblem::drop_unlikely(const Target& target,
                                   std::vector<std::vector<Strategy>>& lists) const {
  const auto list_of = [&](std::string_view family) {
    return std::ranges::find_if(lists, [&](const std::vector<Strategy>& list) {
      return !list.empty() && list.front().family == family;
    });
  };
  if (target.backend != Backend::cuda || lx() < 4 || list_of("pencil") == lists.end()) return;
  for (const auto& [family, kept] : {std::pair{"kstep", 2U}, {"1d", 1U}}) {
    const auto list = list_of(family);
    if (list != lists.end() && list->size() > kept) list->resize(kept);
  }
}

}  // namespace semtune::core
