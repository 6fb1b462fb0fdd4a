#include "kinds/element/problem.hpp"

#include <algorithm>

#include "kinds/element/families/families.hpp"
#include "kinds/element/plain_loops.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/pointwise/indexed_test_data.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

int cubed(int n) { return n * n * n; }

}  // namespace

ElementProblem::ElementProblem(const ElementOperator& element_op, Precision real,
                               const ElementPoints& on, const ProblemSpec& spec)
    : PointwiseProblem(element_op.declared, real,
                       {.nodes = cubed(on.nodes.lx()), .points = cubed(on.points.lx())},
                       element_op.declared.reductions() * kernel::accumulator_copies *
                           kernel::accumulator_words),
      shape(on.nodes.lx(), on.points.lx(), real_bytes(), on.interpolation.has_value(),
            signature.arrays),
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
  families = group_of("kstep");
  add_index_arrays(spec, spec.element_list == Switch::on);
  operator_macros = macro("INDEPENDENT", op.independent ? 1 : 0);
  parameter_macros = size_macros();
  if (!op.jacobian_output) return;
  signature.reports_faults = true;
  operator_macros += macro("JACOBIAN_OUTPUT", *op.jacobian_output);
}

std::string ElementProblem::size_macros() const {
  std::vector<double> matrix = basis.derivative;
  for (double& entry : matrix) entry *= form == ElementForm::diagonal ? entry : 1;
  std::string text =
      macro("POINTS_1D", points_1d()) + macro("NODES_1D", lx()) +
      macro("TWO_SIZES", interpolation ? 1 : 0) +
      macro("INTERPOLATION", interpolation ? real_literals(interpolation->matrix) : "") +
      macro("DERIVATIVE", real_literals(matrix)) + macro("WEIGHTS", real_literals(basis.weights));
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
  return make_strategy(target.is_gpu() ? "kstep" : "simd");
}

std::unique_ptr<TestData> ElementProblem::make_test_data(const BuildTools& tools) const {
  const ElementProblem plain({op.without_numbering(), form, gives_metrics}, precision, points_);
  const Reference at_points = op.reference ? op.reference : plain_loops(plain, tools);
  auto data = make_element_test_data(
      plain, interpolation ? on_two_sizes(plain.op, *interpolation, at_points) : at_points,
      signature.lists_elements ? 1 : 0);
  if (!signature.lists_elements && !needs_numbering) return data;
  return make_indexed_test_data(indexed(), std::move(data));
}

Facts ElementProblem::facts(const Target& target) const {
  return {{"nodes_1d", lx()},
          {"points_1d", points_1d()},
          {"element_points", element_points()},
          {"two_sizes", interpolation.has_value()},
          {"fields", op.fields()},
          {"coefficients", std::ranges::count(op.inputs, Domain::point, &ArraySpec::domain)},
          {"shared_reads", 3 * points_1d() * (op.fields() + 1)},
          {"even", points_1d() % 2 == 0},
          {"symmetric", allows_even_odd(*this)},
          {"can_pack", can_pack(*this, target)},
          {"fits_wave", target.wave_size % plane_points() == 0},
          {"whole_vectors", points_1d() % lanes_on(target) == 0},
          {"half_lanes", lanes_on(target) / 2}};
}

}  // namespace semtune::core
