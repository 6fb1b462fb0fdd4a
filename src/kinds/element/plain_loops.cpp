#include "kinds/element/plain_loops.hpp"

#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/findings.hpp"

namespace semtune::core {
namespace {

std::string bytes_of_fields(std::span<const FourParts> components, Precision precision) {
  std::vector<double> values;
  for (std::size_t q = 0; q < components[0][0].size(); ++q) {
    for (const FourParts& field : components) {
      for (const Values& part : field) values.push_back(part[q]);
    }
  }
  return bytes_of(values, precision);
}

// Does the same to each component.
Values by_component(const Values& values, int components,
                    const std::function<Values(const Values&)>& change) {
  Values all;
  for (int c = 0; c < components; ++c) {
    const Values one = change(values[component_slice(c, components, values.size() / components)]);
    if (c == 0) all.resize(one.size() * components);
    all[component_slice(c, components, one.size())] = one;
  }
  return all;
}

// Says how one array's values get between its nodes and the points.
struct ArrayTransfer {
  std::optional<Interpolation> interpolation;
  int components;
  std::size_t at_nodes;  // counts its values in an element
  bool adds;
};

std::vector<ArrayTransfer> transfers_of(const ElementProblem& problem,
                                        const std::vector<ArraySpec>& arrays) {
  std::vector<ArrayTransfer> transfers;
  transfers.reserve(arrays.size());
  for (const ArraySpec& array : arrays) {
    transfers.push_back(
        {array.matrix >= 0 ? problem.points().interpolation_from(array.lx) : std::nullopt,
         array.components(), std::size_t{1} * problem.places_in(array) * array.components(),
         array.is_in_place()});
  }
  return transfers;
}

}  // namespace

PlainFunction::PlainFunction(const ElementProblem& problem, const BuildTools& tools)
    : problem_(problem.with(problem.op.as_in_reference())), kernel_(problem_, tools) {}

PlainFunction::Components PlainFunction::fields_of(std::span<const double* const> inputs,
                                                   int first) const {
  Components fields;
  const std::size_t points = problem_.element_points();
  for (int n = first; n < problem_.op.fields(); ++n) {
    const int components = problem_.op.inputs[n].components();
    const Values all(inputs[n], points * components);
    for (int c = 0; c < components; ++c) {
      const Values u = all[component_slice(c, components, points)];
      const auto [r, s, t] = gradient(problem_.basis, u);
      fields.push_back({u, r, s, t});
    }
  }
  return fields;
}

void PlainFunction::read_terms(const ArraySpec& output, std::string_view bytes,
                               Components& terms) const {
  const std::size_t points = problem_.element_points();
  for (int c = 0; c < output.components(); ++c) {
    FourParts& parts = terms.emplace_back();
    for (int p = 0; p < 4; ++p) {
      parts[p].resize(points);
      for (std::size_t q = 0; q < points && p <= problem_.shape.dim; ++q)
        parts[p][q] = real_at(bytes, (q * output.components() + c) * 4 + p, problem_.precision);
      const bool is_declared =
          p == 0 ? has_direct_term(output.terms) : has_flux_terms(output.terms);
      if (!is_declared && std::abs(parts[p]).max() > 0) refuse_undeclared_term(problem_.op, output);
    }
  }
}

PlainFunction::Components PlainFunction::evaluate(const Components& fields,
                                                  std::span<double* const> outputs,
                                                  std::span<const double* const> inputs) {
  const Signature& signature = problem_.signature;
  const std::size_t points = problem_.element_points();
  std::vector<std::string> arrays(signature.outputs().size());
  for (std::size_t n = 0; n < problem_.op.outputs.size(); ++n) {
    const ArraySpec& output = signature.arrays[n];
    std::vector start(points * output.components() * (kernel::has_terms(output) ? 4 : 1),
                      neutral_term(output.terms));
    if (output.is_in_place() && !kernel::has_terms(output) && !outputs.empty())
      std::copy_n(outputs[n], start.size(), start.begin());
    arrays[n] = bytes_of(start, precision_of(output));
  }
  const FourParts* field = fields.data();
  for (std::size_t n = 0; n < inputs.size(); ++n) {
    const ArraySpec& input = signature.callers_inputs()[n];
    const std::size_t components = input.components();
    if (input.is_field()) {
      arrays.push_back(bytes_of_fields({std::exchange(field, field + components), components},
                                       problem_.precision));
    } else {
      arrays.push_back(input.is_struct() ? input.example
                                         : bytes_of({inputs[n], input.extent.values * components},
                                                    precision_of(input)));
    }
  }
  kernel_.run(1, arrays);

  Components terms;
  for (std::size_t n = 0; n < problem_.op.outputs.size(); ++n) {
    const ArraySpec& output = signature.arrays[n];
    if (kernel::has_terms(output)) read_terms(output, arrays[n], terms);
    for (std::size_t q = 0;
         q < points * output.components() && !kernel::has_terms(output) && !outputs.empty(); ++q)
      outputs[n][q] = real_at(arrays[n], q, precision_of(output));
  }
  return terms;
}

Reference plain_loops(const ElementProblem& problem, const BuildTools& tools) {
  const auto function = std::make_shared<PlainFunction>(problem, tools);
  return [function](const Basis& basis, auto outputs, auto inputs) {
    const PlainFunction::Components terms =
        function->evaluate(function->fields_of(inputs), outputs, inputs);
    const FourParts* next = terms.data();
    for (std::size_t n = 0; n < outputs.size(); ++n) {
      const ArraySpec& output = function->problem().op.outputs[n];
      for (int c = 0; c < output.components() && kernel::has_terms(output); ++c) {
        const auto& [direct, r, s, t] = *next++;
        const Values result = weak_divergence(basis, {r, s, t}) + direct;
        for (std::size_t q = 0; q < result.size(); ++q)
          outputs[n][q * output.components() + c] += result[q];
      }
    }
  };
}

Reference with_fields_at_nodes(const ElementProblem& problem, const Reference& at_points) {
  return [at_points, transfers = transfers_of(problem, problem.op.inputs)](
             const Basis& basis, auto outputs, auto inputs) {
    std::vector<Values> fields(inputs.size());
    std::vector<const double*> in(inputs.begin(), inputs.end());
    for (std::size_t n = 0; n < in.size(); ++n) {
      const ArrayTransfer& transfer = transfers[n];
      if (!transfer.interpolation) continue;
      fields[n] = by_component(Values(inputs[n], transfer.at_nodes), transfer.components,
                               std::bind_front(interpolated, *transfer.interpolation));
      in[n] = &fields[n][0];
    }
    at_points(basis, outputs, in);
  };
}

Reference with_outputs_at_nodes(const ElementProblem& problem, const Reference& at_points) {
  return [at_points, transfers = transfers_of(problem, problem.op.outputs),
          points = problem.element_points()](const Basis& basis, auto outputs, auto inputs) {
    std::vector<Values> results(outputs.size());
    std::vector<double*> out(outputs.begin(), outputs.end());
    for (std::size_t n = 0; n < out.size(); ++n) {
      results[n].resize(points * transfers[n].components);
      if (transfers[n].interpolation) out[n] = &results[n][0];
    }
    at_points(basis, out, inputs);
    for (std::size_t n = 0; n < out.size(); ++n) {
      const auto& [interpolation, components, at_nodes, adds] = transfers[n];
      if (!interpolation) continue;
      const Values before = adds ? Values(outputs[n], at_nodes) : Values(at_nodes);
      store(before +
                by_component(results[n], components, std::bind_front(restricted, *interpolation)),
            outputs[n]);
    }
  };
}

}  // namespace semtune::core
