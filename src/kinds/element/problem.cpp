#include "kinds/element/problem.hpp"

#include <algorithm>

#include "kinds/element/families/families.hpp"
#include "kinds/element/plain_loops.hpp"
#include "kinds/element/reductions.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "kinds/streaming_ceiling.hpp"

namespace semtune::core {
namespace {

int cubed(int n) { return n * n * n; }

// fdm has six matrices per element.
Declaration declared_for(const ElementOperator& op, int lx) {
  Declaration declared = op.declared;
  if (op.form == ElementForm::fdm) declared.inputs[1].values = 6 * lx * lx;
  return declared;
}

// The masks of terms have a bit for each output that is no reduction.
std::string macros_of(const Declaration& op) {
  std::vector<DeclaredOutput> outputs = op.outputs;
  std::erase_if(outputs, std::mem_fn(&DeclaredOutput::is_reduced));
  return macro("FIELDS", op.fields()) + macro("INDEPENDENT", op.independent ? 1 : 0) +
         macro("VALUES_ONLY", op.values_only ? 1 : 0) +
         macro("OUTPUTS_AT_POINTS", op.outputs_at_points ? 1 : 0) +
         macro("FLUX_OUTPUTS", mask_of(outputs, &DeclaredOutput::flux)) +
         macro("DIRECT_OUTPUTS", mask_of(outputs, &DeclaredOutput::direct));
}

}  // namespace

ElementProblem::Counts ElementProblem::counts_of(const Declaration& declared,
                                                 const ElementPoints& on) {
  const int nodes = cubed(on.nodes.lx());
  const int points = cubed(on.points.lx());
  return {.per_field = nodes,
          .per_point = points,
          .per_output = declared.outputs_at_points ? points : nodes};
}

ElementProblem::ElementProblem(const ElementOperator& element_op, Precision real,
                               const ElementPoints& on, const Settings& settings)
    : PointwiseProblem(declared_for(element_op, on.nodes.lx()), real,
                       counts_of(element_op.declared, on), accumulator_values(element_op.declared)),
      form(element_op.form),
      gives_metrics(element_op.gives_metrics),
      basis(on.points),
      interpolation(on.interpolation),
      points_(on) {
  misfit = on.misfit;
  Parameters of_points = on.parameters();
  parameters.integers = of_points.integers;
  parameters.tables.merge(of_points.tables);
  // A size class counts nodes, unless there are so many more points that they would not fit.
  workload.points_per_element = std::max(cubed(lx()), element_points() / 4);
  family_group = form == ElementForm::fdm ? "fdm" : element_families;
  add_index_arrays(settings, settings.kind_options.contains("element_list"));
  if (has_element_list) parameters.integers["element_list"] = 1;
  operator_macros += macros_of(op);
  parameter_macros = size_macros() + macro("ELEMENT_LIST", has_element_list ? 1 : 0);
  if (!op.jacobian_output) return;
  signature.reports_faults = true;
  operator_macros += macro("JACOBIAN_OUTPUT", *op.jacobian_output);
}

std::vector<double> ElementProblem::compiled_derivative() const {
  std::vector<double> matrix = basis.derivative;
  for (double& entry : matrix) entry *= form == ElementForm::diagonal ? entry : 1;
  return matrix;
}

std::string ElementProblem::size_macros() const {
  std::string text =
      macro("LX", line_points()) + macro("NODE_LX", lx()) +
      macro("TWO_SIZES", interpolation ? 1 : 0) +
      macro("INTERPOLATION", interpolation ? real_literals(interpolation->matrix) : "") +
      macro("DERIVATIVE", real_literals(compiled_derivative())) +
      macro("WEIGHTS", real_literals(basis.weights));
  text += macro("DERIVATIVE_SYMMETRY", form == ElementForm::diagonal ? "same" : "negated");
  if (!basis.nodes.empty()) text += macro("NODES", real_literals(basis.nodes));
  if (form == ElementForm::advection && interpolation)
    text += macro("SLOPES", real_literals(interpolated_slopes(basis, *interpolation)));
  if (form == ElementForm::diagonal) {
    std::vector<double> diagonal(lx());
    for (int i = 0; i < lx(); ++i) diagonal[i] = basis.d(i, i);
    text += macro("DIAGONAL", real_literals(diagonal));
  }
  return text;
}

Strategy ElementProblem::default_strategy(const Target& target) const {
  if (form == ElementForm::fdm) return default_fdm_strategy(*this, target);
  return make_strategy(target.is_gpu() ? "kstep" : "simd");
}

std::unique_ptr<TestData> ElementProblem::make_test_data(const BuildTools& tools) const {
  const ElementProblem plain({op.without_numbering(), form, gives_metrics}, precision, points_);
  const Reference at_points = op.reference ? op.reference : plain_loops(plain, tools);
  auto data = make_element_test_data(
      plain, interpolation ? on_two_sizes(plain.op, *interpolation, at_points) : at_points,
      has_element_list ? 1 : 0);
  return has_element_list || needs_numbering ? indexed_test_data(std::move(data)) : std::move(data);
}

std::vector<Ceiling> ElementProblem::ceilings(const Target& target) const {
  return streaming_ceilings(*this, target);
}

// On an H100, kstep and 1d win only on the smallest elements. Where pencil can run they keep their
// first guesses, and the rest would only cost compile time. The same goes for pencil beside
// convect.
void ElementProblem::drop_unlikely(const Target& target,
                                   std::vector<std::vector<Strategy>>& lists) const {
  const auto list_of = [&](std::string_view family) {
    return std::ranges::find_if(lists, [&](const std::vector<Strategy>& list) {
      return !list.empty() && list.front().family == family;
    });
  };
  const auto keep = [&](std::string_view family, std::size_t count) {
    const auto list = list_of(family);
    if (list != lists.end() && list->size() > count) list->resize(count);
  };
  if (list_of("convect") != lists.end()) {
    keep("pencil", 1);
    keep("kstep", 1);
  } else if (target.backend == Backend::cuda && line_points() >= 4 &&
             list_of("pencil") != lists.end()) {
    keep("kstep", interpolation ? 1 : 2);
    keep("1d", 1);
  } else if (target.backend == Backend::hip && line_points() >= 12 &&
             list_of("matrix") != lists.end()) {
    // hipBone's tuned table picks the matrix cores from about here on, so they get more places.
    keep("pencil", 18);
    keep("kstep", 4);
    keep("1d", 1);
  }
}

}  // namespace semtune::core
