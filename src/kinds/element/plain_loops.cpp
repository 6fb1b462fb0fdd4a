#include "kinds/element/plain_loops.hpp"

#include "kinds/element/tensor.hpp"
#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/plain_kernel.hpp"

namespace semtune::core {
namespace {

// A Field or an Output of kernels/element/point.h: a value, then the parts for r, s and t.
constexpr std::size_t parts = 4;

// Computes one element at a time, with only the operator's function on the device.
class PlainLoops {
 public:
  PlainLoops(const ElementProblem& problem, const BuildTools& tools)
      : problem_(problem), kernel_(problem, tools) {}

  void run(std::span<double* const> outputs, std::span<const double* const> inputs) {
    const std::size_t points = problem_.element_points();
    std::vector<std::string> arrays(problem_.signature.outputs().size());
    for (std::size_t n = 0; n < outputs.size(); ++n) {
      const ArraySpec& output = problem_.op.outputs[n];
      arrays[n] = output.is_reduced()
                      ? raw_bytes_of(std::vector(points, neutral_term(output.terms)))
                      : std::string(points * parts * problem_.real_bytes(), '\0');
    }
    for (std::size_t n = 0; n < inputs.size(); ++n) arrays.push_back(input_bytes(n, inputs[n]));
    kernel_.run(1, arrays);
    for (std::size_t n = 0; n < outputs.size(); ++n) {
      if (problem_.op.outputs[n].is_reduced()) {
        std::memcpy(outputs[n], arrays[n].data(), arrays[n].size());
        continue;
      }
      const auto part = [&](std::size_t p) { return part_of(arrays[n], p); };
      Values result = weak_divergence(problem_.basis, {part(1), part(2), part(3)}) + part(0);
      if (problem_.op.outputs[n].is_in_place()) result += Values(outputs[n], result.size());
      store(result, outputs[n]);
    }
  }

 private:
  [[nodiscard]] std::string input_bytes(std::size_t n, const double* input) const {
    const ArraySpec& array = problem_.signature.callers_inputs()[n];
    if (!array.is_field())
      return bytes_of({input, static_cast<std::size_t>(array.extent.values)}, precision_of(array));
    const Values u = values_at(problem_.basis, input);
    const Triple du = gradient(problem_.basis, u);
    Values field(parts * u.size());
    for (std::size_t p = 0; p < parts; ++p)
      field[std::slice(p, u.size(), parts)] = p == 0 ? u : du[p - 1];
    return bytes_of({&field[0], field.size()}, problem_.precision);
  }

  [[nodiscard]] Values part_of(std::string_view output, std::size_t p) const {
    Values values(problem_.element_points());
    for (std::size_t q = 0; q < values.size(); ++q)
      values[q] = real_at(output, q * parts + p, problem_.precision);
    return values;
  }

  const ElementProblem& problem_;
  PlainKernel kernel_;
};

}  // namespace

Reference plain_loops(const ElementProblem& problem, const BuildTools& tools) {
  const auto loops = std::make_shared<PlainLoops>(problem, tools);
  return
      [loops](const Basis& /*basis*/, auto outputs, auto inputs) { loops->run(outputs, inputs); };
}

Reference on_two_sizes(const Declaration& op, const Interpolation& interpolation,
                       const Reference& at_points) {
  return [=](const Basis& basis, std::span<double* const> outputs,
             std::span<const double* const> inputs) {
    const std::size_t nodes = interpolation.lx * interpolation.lx * interpolation.lx;
    std::vector<Values> fields(op.fields());
    std::vector<const double*> in(inputs.begin(), inputs.end());
    for (std::size_t n = 0; n < fields.size(); ++n) {
      fields[n] = interpolated(interpolation, Values(inputs[n], nodes));
      in[n] = &fields[n][0];
    }
    const auto is_restricted = [&](std::size_t n) { return op.outputs[n].domain == Domain::node; };
    std::vector<Values> results(outputs.size(), Values(basis.lx() * basis.lx() * basis.lx()));
    std::vector<double*> out(outputs.begin(), outputs.end());
    for (std::size_t n = 0; n < out.size(); ++n) {
      if (is_restricted(n)) out[n] = &results[n][0];
    }
    at_points(basis, out, in);
    for (std::size_t n = 0; n < out.size(); ++n) {
      if (!is_restricted(n)) continue;
      const Values before = op.outputs[n].is_in_place() ? Values(outputs[n], nodes) : Values(nodes);
      store(before + restricted(interpolation, results[n]), outputs[n]);
    }
  };
}

}  // namespace semtune::core
