#include "kinds/element/problem.hpp"

#include <algorithm>

#include "kinds/element/plain_loops.hpp"
#include "kinds/element/reductions.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "kinds/streaming_ceiling.hpp"

namespace semtune::core {
namespace {

HashedTable hashed(const Basis& basis) {
  std::string bytes;
  for (const auto* values : {&basis.derivative, &basis.weights, &basis.nodes}) {
    bytes += bytes_of(*values, Precision::f64);
  }
  return {.name = basis.name, .hash = hash_of(bytes)};
}

// The masks of terms have a bit for each output that is no reduction.
std::string macros_of(const Declaration& op) {
  std::vector<DeclaredOutput> outputs = op.outputs;
  std::erase_if(outputs, std::mem_fn(&DeclaredOutput::is_reduced));
  return macro("FIELDS", op.fields()) + macro("INDEPENDENT", op.independent ? 1 : 0) +
         macro("FLUX_OUTPUTS", mask_of(outputs, &DeclaredOutput::flux)) +
         macro("DIRECT_OUTPUTS", mask_of(outputs, &DeclaredOutput::direct));
}

std::string macros_of(const Basis& basis) {
  return macro("LX", basis.lx()) + macro("DERIVATIVE", real_literals(basis.derivative)) +
         macro("WEIGHTS", real_literals(basis.weights)) +
         (basis.nodes.empty() ? "" : macro("NODES", real_literals(basis.nodes)));
}

}  // namespace

ElementProblem::ElementProblem(const Declaration& declared, Precision real, Basis on)
    : PointwiseProblem(declared, real, on.lx() * on.lx() * on.lx(), accumulator_values(declared)),
      basis(std::move(on)) {
  parameters.integers["lx"] = basis.lx();
  parameters.tables["basis"] = hashed(basis);
  family_group = element_families;
  search_version = 1;
  operator_macros += macros_of(op);
  parameter_macros = macros_of(basis);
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
