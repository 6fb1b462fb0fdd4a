#include "kinds/element/test_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kinds/element/basis.hpp"
#include "kinds/element/geometry.hpp"
#include "kinds/pointwise/expected.hpp"

namespace semtune::core {
namespace {

// They fill more than two of the largest block, which has 1,024 threads. Their number is prime, so
// that every block size leaves a partly filled block.
std::int64_t distinct_elements_for(const ElementProblem& problem) {
  const auto is_prime = [](int n) {
    for (int factor = 2; factor * factor <= n; ++factor) {
      if (n % factor == 0) return false;
    }
    return true;
  };
  int count = std::max(5, 2048 / problem.plane_points() + 1);
  while (!is_prime(count)) ++count;
  return count;
}

// One input named x may be anything, but three of them named x, y and z are a mesh.
bool takes_coordinates(const Declaration& op) {
  return std::ranges::all_of(Words{"x", "y", "z"}, [&](const std::string& name) {
    const auto input = std::ranges::find(op.inputs, name, &ArraySpec::name);
    return input != op.inputs.end() && input->is_per_point();
  });
}

// Fields have either sign, and other coefficients are positive, so that an operator may divide by
// them or take their roots.
Range range_of(const Declaration& op, int input) {
  return op.inputs[input].range.value_or(input < op.fields() ? Range{-1, 1} : Range{0.5, 1.5});
}

// The arrays that a new curved element has for this operator's inputs, by their names.
Geometry curved_element_for(const Declaration& op, const Basis& of_nodes, const Basis& of_points,
                            Random& random) {
  // A copy of the generator gives the same element again, at the nodes.
  Random again = random;
  const Triple nodes = random_element(of_nodes, again);
  const Triple points = random_element(of_points, random);
  Geometry geometry = geometry_of(of_points, points);
  geometry["vertices"] = corners_of(of_points.lx(), points);
  for (int n = 0; n < std::ssize(op.inputs); ++n) {
    const std::string& name = op.inputs[n].name;
    if (op.inputs[n].range) geometry.erase(name);
    if ((name != "x" && name != "y" && name != "z") || !takes_coordinates(op)) continue;
    const auto [least, most] = range_of(op, n);
    const Values& coordinate = (n < op.fields() ? nodes : points)[name.front() - 'x'];
    geometry[name] =
        std::midpoint(least, most) + (most - least) / (2 * random_element_reach) * coordinate;
  }
  return geometry;
}

// The derivative of a smooth field is a small difference of large terms. A field with fewer nodes
// is smooth beside the points, and coordinates are smooth at any size.
double usual_tolerance(const ElementProblem& problem) {
  const double longest = std::max(problem.lx(), problem.points_1d());
  const double cancellation = problem.gives_metrics ? 8 * longest : longest / problem.lx();
  return 32 * longest * cancellation * epsilon(problem.precision);
}

// Holds curved elements with random fields, and the reference's results for them.
class ElementTestData final : public TestData {
 public:
  ElementTestData(const ElementProblem& problem, const Reference& reference, int left_out)
      : problem_(problem),
        left_out_(left_out),
        distinct_(distinct_elements_for(problem)),
        tolerance_(tolerance_of(problem, usual_tolerance(problem))),
        contents_(problem.signature.outputs().size()) {
    Random random(problem_.lx());
    const std::vector<std::vector<double>> inputs = make_inputs(random);
    const std::span<const ArraySpec> input_arrays = problem.signature.callers_inputs();
    for (std::size_t n = 0; n < inputs.size(); ++n)
      contents_.push_back(bytes_of(inputs[n], precision_of(input_arrays[n])));
    for (const ArraySpec& output : problem.op.outputs) start_output(output, random);

    for (std::int64_t element = 0; element < distinct_; ++element) {
      std::vector<double*> out;
      out.reserve(expected_.size());
      std::vector<const double*> in(inputs.size());
      for (std::vector<double>& values : expected_)
        out.push_back(&values[element * (values.size() / distinct_)]);
      for (std::size_t n = 0; n < in.size(); ++n)
        in[n] = &inputs[n][input_arrays[n].offset_of(element) / input_arrays[n].value_bytes()];
      reference(problem.basis, out, in);
    }
    for (std::size_t n = 0; n < expected_.size(); ++n)
      require_finite_reference(problem, n, expected_[n]);
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return distinct_; }
  [[nodiscard]] std::vector<TestSize> sizes() const override {
    if (problem_.op.reductions() == 0) return {{distinct_, true}};
    // With one element, even a minimum or a maximum shows that the last block was left out.
    return {{left_out_}, {left_out_ + 1}, {distinct_, true}};
  }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    Verdict verdict;
    for (std::size_t n = 0; n < expected_.size(); ++n) {
      const bool reduced = problem_.op.outputs[n].is_reduced();
      if (!merge_verdict(verdict, reduced ? judge_total(arrangement, n, outputs[n])
                                          : judge_values(arrangement, n, outputs[n])))
        break;
    }
    return verdict;
  }

 private:
  [[nodiscard]] std::vector<std::vector<double>> make_inputs(Random& random) const {
    const Basis of_nodes = make_basis(PointRule::gll, problem_.lx());
    const Basis of_points = make_basis(PointRule::gll, problem_.points_1d());
    const std::span<const ArraySpec> arrays = problem_.signature.callers_inputs();
    std::vector<std::vector<double>> inputs(arrays.size());
    for (std::int64_t element = 0; element < distinct_; ++element) {
      const Geometry geometry = curved_element_for(problem_.op, of_nodes, of_points, random);
      for (int n = 0; n < std::ssize(arrays); ++n) {
        const ArraySpec& array = arrays[n];
        if (array.extent.is_fixed() && element > 0) continue;
        const std::size_t count = array.extent.values;
        const auto named = geometry.find(array.name);
        const bool geometric = named != geometry.end() && named->second.size() == count;
        const auto [least, most] = range_of(problem_.op, n);
        for (std::size_t q = 0; q < count; ++q) {
          const double any = random.between(least, most);
          inputs[n].push_back(rounded(geometric ? named->second[q] : any, precision_of(array)));
        }
      }
    }
    return inputs;
  }

  // Gives the output the values with which the reference finds it.
  void start_output(const ArraySpec& output, Random& random) {
    std::string& contents = contents_[expected_.size()];
    const std::int64_t count = output.is_reduced()
                                   ? problem_.element_points()
                                   : problem_.signature.arrays[expected_.size()].extent.values;
    std::vector<double>& values =
        expected_.emplace_back(distinct_ * count, neutral_term(output.terms));
    if (!output.is_in_place()) return;
    const auto [least, most] = output.range.value_or(Range{-1, 1});
    for (double& value : values) value = rounded(random.between(least, most), problem_.precision);
    contents = bytes_of(values, problem_.precision);
  }

  [[nodiscard]] Verdict judge_total(const Arrangement& arrangement, std::size_t n,
                                    std::string_view result) const {
    const ArraySpec& output = problem_.op.outputs[n];
    std::vector of_original(distinct_, ExpectedTotal(output.terms));
    for (std::size_t q = 0; q < expected_[n].size(); ++q)
      of_original[q / problem_.element_points()].add(expected_[n][q]);
    ExpectedTotal total(output.terms);
    for (std::int64_t element = left_out_; element < arrangement.elements(); ++element)
      total.add(of_original[arrangement.original_of(element)]);
    return total.judge(fmt::format("with {} elements, {}", arrangement.elements(), output.name),
                       real_at(result, 0, Precision::f64), tolerance_);
  }

  [[nodiscard]] Verdict judge_values(const Arrangement& arrangement, std::size_t n,
                                     std::string_view output) const {
    const std::size_t points = problem_.signature.arrays[n].extent.values;
    const std::size_t untouched = left_out_ * points * problem_.real_bytes();
    if (output.substr(0, untouched) !=
        (contents_[n].empty() ? std::string(untouched, '\xff') : contents_[n].substr(0, untouched)))
      return {.fault = fmt::format("it changes {} in an element that is not listed",
                                   problem_.op.outputs[n].name)};
    Verdict verdict;
    for (std::int64_t element = left_out_; element < arrangement.elements(); ++element) {
      const std::int64_t original = arrangement.original_of(element);
      const auto bytes_of_element = [&](std::int64_t number) {
        return output.substr(number * points * problem_.real_bytes(),
                             points * problem_.real_bytes());
      };
      // A copy with the bytes of its original has the same error, and comparing bytes is far
      // quicker.
      if (original != element && original >= left_out_ &&
          bytes_of_element(element) == bytes_of_element(original))
        continue;
      const double error = error_in(bytes_of_element(element),
                                    std::span(expected_[n]).subspan(original * points, points));
      if (error <= tolerance_) {
        verdict.error = std::max(verdict.error, error);
        continue;
      }
      const std::string& name = problem_.op.outputs[n].name;
      return {
          .fault =
              std::isnan(error)
                  ? fmt::format("{} is not finite, or not written, in element {}", name, element)
                  : fmt::format("{} is off by {:.2g} in element {}, where {:.2g} is allowed", name,
                                error, element, tolerance_),
          .error = error};
    }
    return verdict;
  }

  // The error is relative to the element's largest reference value, and NaN if a value is not
  // finite.
  [[nodiscard]] double error_in(std::string_view element, std::span<const double> reference) const {
    double largest = 0;
    double error = 0;
    for (std::size_t q = 0; q < reference.size(); ++q) {
      const double miss = real_at(element, q, problem_.precision) - reference[q];
      if (!std::isfinite(miss)) return std::nan("");
      error = std::max(error, std::abs(miss));
      largest = std::max(largest, std::abs(reference[q]));
    }
    return error == 0 ? 0 : error / largest;
  }

  ElementProblem problem_;
  int left_out_;
  std::int64_t distinct_;
  double tolerance_;
  std::vector<std::string> contents_;
  std::vector<std::vector<double>> expected_;
};

}  // namespace

std::unique_ptr<TestData> make_element_test_data(const ElementProblem& problem,
                                                 const Reference& reference, int left_out) {
  return std::make_unique<ElementTestData>(problem, reference, left_out);
}

}  // namespace semtune::core
