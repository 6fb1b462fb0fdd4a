// References that are put together from plain loops and something else.
#pragma once

#include "kinds/element/problem.hpp"
#include "kinds/element/tensor.hpp"
#include "kinds/pointwise/plain_kernel.hpp"

namespace semtune::core {

// Holds a Field or an Output of kernels/element/point.h at each point of an element: the value or
// the direct term, and then the parts for r, s and t.
using FourParts = std::array<Values, 4>;

// Runs a user's function alone on the device, on one element at a time. It must not outlive the
// device.
class PlainFunction {
 public:
  PlainFunction(const ElementProblem& problem, const BuildTools& tools);

  // Holds the fields, or the outputs with terms, one component after another.
  using Components = std::vector<FourParts>;

  // Differentiates the fields, from input `first` on, in plain loops.
  [[nodiscard]] Components fields_of(std::span<const double* const> inputs, int first = 0) const;

  // Takes the coefficients from `inputs`. The outputs that have no terms are written to `outputs`,
  // unless that is empty.
  Components evaluate(const Components& fields, std::span<double* const> outputs,
                      std::span<const double* const> inputs);

  [[nodiscard]] const ElementProblem& problem() const { return problem_; }

 private:
  void read_terms(const ArraySpec& output, std::string_view bytes, Components& terms) const;

  ElementProblem problem_;
  PlainKernel kernel_;
};

// The reference for a user's operator that has none of its own. It takes the derivatives in plain
// loops on the host. The result must not outlive the device.
Reference plain_loops(const ElementProblem& problem, const BuildTools& tools);

// These two interpolate the fields for a reference, and bring its outputs back to the nodes.
Reference with_fields_at_nodes(const ElementProblem& problem, const Reference& at_points);
Reference with_outputs_at_nodes(const ElementProblem& problem, const Reference& at_points);

// One component of an array in which they are interleaved.
inline std::slice component_slice(int component, int components, std::size_t places) {
  return {static_cast<std::size_t>(component), places, static_cast<std::size_t>(components)};
}

}  // namespace semtune::core
