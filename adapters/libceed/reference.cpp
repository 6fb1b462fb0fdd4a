#include "libceed/reference.hpp"

#include <algorithm>
#include <cstring>

#include "libceed/qfunction.hpp"

namespace semtune::ceed {
namespace {

// Holds one of the QFunction's arguments, with the points fastest.
using Scalars = std::vector<CeedScalar>;

// Describes the points of one element.
struct ElementPoints {
  int side, dim;
  const double* derivative;
  const double* weights;

  [[nodiscard]] int stride(int direction) const {
    return direction == 0 ? 1 : side * stride(direction - 1);
  }
  [[nodiscard]] int count() const { return stride(dim); }

  [[nodiscard]] double weight(int point) const {
    double product = 1;
    for (int d = 0; d < dim; ++d) product *= weights[point / stride(d) % side];
    return product;
  }

  // An argument is a matrix times its operand. This visits each entry with its row and its column.
  template <class Visit>
  void for_each_entry(const Argument& argument, int components, const Visit& visit) const {
    for (int row = 0; row < argument.size * count(); ++row) {
      const int point = row % count();
      const int component = row / count() % components;
      if (argument.mode != CEED_EVAL_GRAD) {
        visit(row, point * components + component, argument.scale);
        continue;
      }
      const int step = stride(row / count() / components);
      const int i = point / step % side;
      for (int l = 0; l < side; ++l)
        visit(row, (point + (l - i) * step) * components + component,
              argument.scale * derivative[i + side * l]);
    }
  }
};

Scalars evaluated(const ElementPoints& points, const Side& inputs, const Argument& argument,
                  const double* const* arrays) {
  std::vector<double> sums(std::int64_t{argument.size} * points.count());
  if (argument.mode == CEED_EVAL_WEIGHT) {
    for (int q = 0; q < points.count(); ++q) sums[q] = argument.scale * points.weight(q);
  } else {
    points.for_each_entry(argument, inputs.operands[argument.operand].space->components,
                          [&](int row, int column, double entry) {
                            sums[row] += entry * arrays[argument.operand][column];
                          });
  }
  return {sums.begin(), sums.end()};
}

}  // namespace

void evaluate_on_host(int lx, const double* derivative, const double* weights,
                      double* const* outputs, const double* const* inputs, void* reference) {
  const auto& [op, function, context_words, adds] = *static_cast<const HostReference*>(reference);
  const ElementPoints points{
      .side = lx, .dim = op.dim, .derivative = derivative, .weights = weights};
  std::vector<Scalars> given;
  std::vector<const CeedScalar*> in;
  std::vector<Scalars> results;
  std::vector<CeedScalar*> out;
  in.reserve(op.inputs.arguments.size());
  out.reserve(op.outputs.arguments.size());
  for (const Argument& input : op.inputs.arguments)
    in.push_back(given.emplace_back(evaluated(points, op.inputs, input, inputs)).data());
  for (const Argument& output : op.outputs.arguments)
    out.push_back(results.emplace_back(output.size * points.count()).data());
  ContextWords context(context_words);
  if (context_words > 0)
    std::memcpy(context.data(), inputs[op.inputs.operands.size()], std::span(context).size_bytes());

  function(context.data(), points.count(), in.data(), out.data());

  for (std::size_t n = 0; n < op.outputs.operands.size() && !adds; ++n)
    std::fill_n(outputs[n], op.outputs.operands[n].space->components * points.count(), 0);
  for (std::size_t n = 0; n < results.size(); ++n) {
    const Argument& output = op.outputs.arguments[n];
    points.for_each_entry(output, op.outputs.operands[output.operand].space->components,
                          [&](int row, int column, double entry) {
                            outputs[output.operand][column] += entry * results[n][row];
                          });
  }
}

}  // namespace semtune::ceed
