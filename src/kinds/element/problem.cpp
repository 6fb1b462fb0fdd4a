#include "kinds/element/problem.hpp"

#include <algorithm>

#include "kinds/element/families/families.hpp"
#include "kinds/element/plain_loops.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/pointwise/indexed_test_data.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// Gives each array the size of its elements, and the place of its matrix in the kernel's table.
Declaration on_points(Declaration op, const ElementPoints& on) {
  int next = on.points.lx() * on.nodes.lx();
  op.for_each_array([&](ArraySpec& array) {
    if (array.domain == Domain::point) array.nodes_1d = on.points.lx();
    if (array.domain != Domain::node && array.domain != Domain::mesh_node) return;
    array.nodes_1d = array.lx > 0 ? array.lx : on.nodes.lx();
    if (array.nodes_1d == on.nodes.lx()) {
      array.matrix = on.interpolation ? 0 : -1;
    } else if (on.interpolation_from(array.lx)) {
      array.matrix = std::exchange(next, next + on.points.lx() * array.lx);
    }
  });
  return op;
}

const ProblemSpec& completed(ProblemSpec& spec, Precision real, int dim) {
  spec.precision = real;
  spec.dim = dim;
  return spec;
}

}  // namespace

ElementProblem::ElementProblem(const ElementOperator& element_op, Precision real,
                               const ElementPoints& on, ProblemSpec spec)
    : PointwiseProblem(on_points(element_op.declared, on), completed(spec, real, on.dim),
                       element_op.declared.reductions() * kernel::accumulator_copies *
                           kernel::accumulator_words),
      shape(on.nodes.lx(), on.points.lx(), on.dim, real_bytes(), on.interpolation.has_value(),
            signature.arrays),
      form(element_op.form),
      gives_metrics(element_op.gives_metrics),
      basis(on.points),
      interpolation(on.interpolation),
      points_(on) {
  misfit = on.misfit;
  if (shape.longest_side > std::max(points_1d(), on.nodes.lx())) {
    misfit.of_derivatives = fmt::format(
        "an array has lx {}, and {} points cannot give its derivative. Raise lxd to {} or more",
        shape.longest_side, points_1d(), shape.longest_side);
  }
  Parameters of_points = on.parameters();
  parameters.integers = of_points.integers;
  parameters.tables.merge(of_points.tables);
  // A size class counts nodes, unless there are so many more points that they would not fit.
  workload.points_per_element =
      std::max(element_size().points(),
               ElementSize{.lx = shape.longest_side, .dim = shape.dim}.points() / 4);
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
  std::vector<double> matrices = interpolation ? interpolation->matrix : std::vector<double>();
  op.for_each_array([&](const ArraySpec& array) {
    const auto own = array.matrix > 0 ? points_.interpolation_from(array.lx) : std::nullopt;
    if (!own) return;
    matrices.resize(array.matrix);
    matrices.insert(matrices.end(), own->matrix.begin(), own->matrix.end());
  });
  std::string text =
      macro("POINTS_1D", points_1d()) + macro("NODES_1D", lx()) +
      macro("TWO_SIZES", interpolation ? 1 : 0) + macro("INTERPOLATION", real_literals(matrices)) +
      macro("OTHER_NODES", std::max<std::int64_t>(0, std::ssize(matrices) / points_1d() - lx())) +
      macro("DERIVATIVE", real_literals(matrix)) + macro("WEIGHTS", real_literals(basis.weights));
  text += macro("DERIVATIVE_SYMMETRY", form == ElementForm::diagonal ? "same" : "negated");
  if (shape.dim < 3) text += macro("DIM", shape.dim);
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
  const Reference at_points = op.reference ? op.reference : plain_loops(*this, tools);
  return test_data_with(with_fields_at_nodes(*this, with_outputs_at_nodes(*this, at_points)));
}

std::unique_ptr<TestData> ElementProblem::test_data_with(const Reference& reference) const {
  auto data = make_element_test_data(with(op.without_numbering()), reference,
                                     signature.lists_elements ? 1 : 0);
  if (!signature.lists_elements && !needs_numbering) return data;
  return make_indexed_test_data(indexed(), std::move(data));
}

Facts ElementProblem::facts(const Target& target) const {
  int coefficients = 0;
  int interleaved = 0;
  for (const ArraySpec& input : op.inputs) {
    if (input.domain != Domain::point) continue;
    coefficients += input.components();
    if (input.layout == Layout::interleaved)
      interleaved = std::max(interleaved, input.components());
  }
  return {{"nodes_1d", lx()},
          {"points_1d", points_1d()},
          {"element_points", element_points()},
          {"two_sizes", interpolation.has_value()},
          {"dim", shape.dim},
          {"own", is_users_own},
          {"fields", shape.fields},
          {"coefficients", coefficients},
          {"interleaved", interleaved},
          {"shared_reads", 3 * points_1d() * (shape.fields + 1)},
          {"even", points_1d() % 2 == 0},
          {"symmetric", allows_even_odd(*this)},
          {"can_pack", can_pack(*this, target)},
          {"fits_wave", target.wave_size % plane_points() == 0},
          {"whole_vectors", points_1d() % lanes_on(target) == 0},
          {"half_lanes", lanes_on(target) / 2}};
}

int ElementProblem::most_of_use(const Knob& knob) const {
  const bool interleaves =
      std::ranges::count(op.inputs, Layout::interleaved, &ArraySpec::layout) > 0;
  const std::map<std::string, int> limits{{"ahead", points_1d()},
                                          {"pace", points_1d()},
                                          {"prefetch", points_1d()},
                                          {"handover", points_1d()},
                                          {"cubes", std::max(1, 2 * shape.slots - 2)},
                                          {"pairs", interleaves},
                                          {"team", interleaves},
                                          {"stage", is_users_own},
                                          {"contract", is_users_own}};
  return limits.contains(knob.name) ? limits.at(knob.name) : knob.most;
}

}  // namespace semtune::core
