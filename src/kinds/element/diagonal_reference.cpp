#include "kinds/element/diagonal_reference.hpp"

#include "kinds/element/plain_loops.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

// Finds the matrix that takes the unknown's terms to the output's at each point, a column at a
// time, and sums it against the nodes' polynomials.
class DiagonalLoops {
 public:
  DiagonalLoops(const ElementProblem& diagonal, const ElementProblem& linear,
                const BuildTools& tools)
      : function_(linear, tools),
        values_(interpolation_of_entries(diagonal)),
        slopes_(interpolated_slopes(diagonal.basis, values_)),
        dim_(diagonal.shape.dim),
        unknowns_(linear.op.inputs.front().components()),
        entries_(diagonal.op.outputs.front().components()) {}

  void run(double* entries, std::span<const double* const> other_inputs) {
    std::vector<const double*> inputs{nullptr};
    inputs.insert(inputs.end(), other_inputs.begin(), other_inputs.end());
    const Values zeros(function_.problem().element_points());
    const FourParts none{zeros, zeros, zeros, zeros};
    PlainFunction::Components fields = function_.fields_of(inputs, 1);
    fields.insert(fields.begin(), unknowns_, none);

    // What the columns give for a random unknown is taken off what the function gives for it.
    PlainFunction::Components trial = fields;
    for (int n = 0; n < unknowns_ * (dim_ + 1); ++n) {
      for (double& value : trial[n % unknowns_][n / unknowns_]) value = random_.between(-1, 1);
    }
    PlainFunction::Components rest = function_.evaluate(trial, {}, inputs);
    double scale = 0;
    for (int n = 0; n < unknowns_ * (dim_ + 1); ++n) {
      const int column = n % unknowns_;
      const int given = n / unknowns_;
      fields[column][given] = 1;
      const PlainFunction::Components response = function_.evaluate(fields, {}, inputs);
      fields[column][given] = 0;
      for (int m = 0; m < unknowns_ * (dim_ + 1); ++m) {
        const Values& coupling = response[m % unknowns_][m / unknowns_];
        rest[m % unknowns_][m / unknowns_] -= coupling * trial[column][given];
        scale = std::max(scale, std::abs(coupling).max());
        add_entry(entries, m % unknowns_, column, summed(coupling, m / unknowns_, given));
      }
    }
    require_zero(rest, scale);
  }

 private:
  // Term 0 has each node's polynomial, and the others its derivative along one direction.
  [[nodiscard]] Values summed(Values coupling, int term, int given) const {
    const int points = values_.lxd;
    std::array box{points, dim_ > 1 ? points : 1, dim_ == 3 ? points : 1};
    for (int direction = 0; direction < dim_; ++direction) {
      const std::vector<double>& of_output = term == direction + 1 ? slopes_ : values_.matrix;
      const std::vector<double>& of_unknown = given == direction + 1 ? slopes_ : values_.matrix;
      std::vector<double> matrix;
      for (int q = 0; q < points; ++q) {
        for (int l = 0; l < values_.lx; ++l)
          matrix.push_back(of_output[q + points * l] * of_unknown[q + points * l]);
      }
      coupling = matrix_along(direction, matrix, values_.lx, coupling, box);
    }
    return coupling;
  }

  void add_entry(double* entries, int row, int column, const Values& at_nodes) const {
    if (entries_ == unknowns_ && row != column) return;
    const int entry = entries_ == unknowns_ ? row : row * unknowns_ + column;
    for (std::size_t node = 0; node < at_nodes.size(); ++node)
      entries[node * entries_ + entry] += at_nodes[node];
  }

  void require_zero(const PlainFunction::Components& rest, double scale) const {
    const ElementProblem& problem = function_.problem();
    for (int m = 0; m < unknowns_ * (dim_ + 1); ++m) {
      if (std::abs(rest[m % unknowns_][m / unknowns_]).max() >
          std::sqrt(epsilon(problem.precision)) * scale) {
        fail(SEMTUNE_BAD_ARGUMENT, "{} has no diagonal, since {} is not linear in {}", problem.name,
             problem.op.outputs.front().name, problem.op.inputs.front().name);
      }
    }
  }

  PlainFunction function_;
  Interpolation values_;
  std::vector<double> slopes_;
  int dim_, unknowns_, entries_;
  Random random_{8};
};

}  // namespace

Interpolation interpolation_of_entries(const ElementProblem& diagonal) {
  const int points = diagonal.points_1d();
  Interpolation identity{
      .lx = points, .lxd = points, .matrix = std::vector<double>(points * points)};
  for (int q = 0; q < points; ++q) identity.matrix[q * (points + 1)] = 1;
  return diagonal.points().interpolation_from(diagonal.op.outputs.front().lx).value_or(identity);
}

Reference diagonal_reference(const ElementProblem& diagonal, const ElementProblem& linear,
                             const BuildTools& tools) {
  const auto loops = std::make_shared<DiagonalLoops>(diagonal, linear, tools);
  return [loops](const Basis& /*basis*/, auto outputs, auto inputs) {
    loops->run(outputs[0], inputs);
  };
}

}  // namespace semtune::core
