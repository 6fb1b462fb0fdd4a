#include "kinds/element/test_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kinds/element/basis.hpp"
#include "kinds/element/geometry.hpp"
#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/samples.hpp"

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

// One input named x may be anything, but those named x, y and z are a mesh. Fewer dimensions
// need only the first of those.
bool takes_coordinates(const ElementProblem& problem) {
  const std::vector<ArraySpec>& inputs = problem.op.inputs;
  return std::ranges::all_of(std::string_view("xyz", problem.shape.dim), [&](char name) {
    const auto input = std::ranges::find(inputs, std::string(1, name), &ArraySpec::name);
    return input != inputs.end() && input->is_per_point() && input->components() == 1;
  });
}

// Gives the axis of an input's first component, if it holds coordinates.
std::optional<int> first_axis_of(const ElementProblem& problem, const ArraySpec& input) {
  const auto is_among = [&](const Words& names) {
    return std::ranges::count(names, keyword_of(input.name)) > 0;
  };
  if (input.components() >= std::max(2, problem.shape.dim) && input.components() <= 3)
    return is_among({"x", "xy", "xyz", "coords", "coordinates"}) ? std::optional(0) : std::nullopt;
  const bool is_axis = input.name == "x" || input.name == "y" || input.name == "z";
  if (!is_axis || !input.is_per_point() || input.components() > 1 || !takes_coordinates(problem))
    return {};
  return input.name.front() - 'x';
}

// Fields have either sign, and other coefficients are positive, so that an operator may divide by
// them or take their roots.
Range range_of(const Declaration& op, int input) {
  return op.inputs[input].range.value_or(input < op.fields() ? Range{-1, 1} : Range{0.5, 1.5});
}

// The arrays that a new curved element has for this operator's inputs, by their names. A
// quadrilateral is the first face of such an element, and a line its first edge. `bases` has the
// GLL basis of each size.
Geometry curved_element_for(const ElementProblem& problem, const std::map<int, Basis>& bases,
                            Random& random) {
  const Declaration& op = problem.op;
  // A copy of the generator gives the same element again, at other nodes.
  const Random start = random;
  const Basis& of_points = bases.at(problem.points_1d());
  const Triple points = random_element(of_points, random);
  Geometry geometry = geometry_of(of_points, points);
  geometry["vertices"] = corners_of(of_points.lx(), points);
  for (int n = 0; n < std::ssize(op.inputs); ++n) {
    const ArraySpec& input = op.inputs[n];
    if (input.range || problem.shape.dim < 3) geometry.erase(input.name);
    const std::optional<int> axis = first_axis_of(problem, input);
    if (!axis) continue;
    Random again = start;
    const Triple coordinates = random_element(bases.at(input.nodes_1d), again);
    const auto [least, most] = range_of(op, n);
    Values& values = geometry[input.name] = Values(problem.places_in(input) * input.components());
    for (std::size_t q = 0; q < values.size(); ++q) {
      values[q] = std::midpoint(least, most) +
                  (most - least) / (2 * random_element_reach) *
                      coordinates[*axis + q % input.components()][q / input.components()];
    }
  }
  return geometry;
}

// Counts an array's values in one element, or in all if it does not grow.
std::size_t values_in(const ArraySpec& array) { return array.extent.values * array.components(); }

// The derivative of a smooth field is a small difference of large terms. A field with fewer nodes
// is smooth beside the points, and coordinates are smooth at any size.
double usual_tolerance(const ElementProblem& problem) {
  const double longest = problem.shape.longest_side;
  int shortest = problem.lx();
  problem.op.for_each_array([&](const ArraySpec& array) {
    shortest = array.lx > 0 ? std::min(shortest, array.lx) : shortest;
  });
  const double cancellation = problem.gives_metrics ? 8 * longest : longest / shortest;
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
      contents_.push_back(input_arrays[n].is_struct()
                              ? input_arrays[n].example
                              : bytes_of(inputs[n], precision_of(input_arrays[n])));
    for (const ArraySpec& output : problem.op.outputs) start_output(output, random);

    for (std::int64_t element = 0; element < distinct_; ++element) {
      std::vector<double*> out;
      out.reserve(expected_.size());
      std::vector<const double*> in(inputs.size());
      for (std::vector<double>& values : expected_)
        out.push_back(&values[element * (values.size() / distinct_)]);
      for (std::size_t n = 0; n < in.size(); ++n)
        in[n] =
            &inputs[n]
                   [input_arrays[n].extent.is_fixed() ? 0 : element * values_in(input_arrays[n])];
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
    std::map<int, Basis> bases{
        {problem_.points_1d(), make_basis(PointRule::gll, problem_.points_1d())}};
    for (const ArraySpec& input : problem_.op.inputs) {
      if (input.is_field() && !bases.contains(input.nodes_1d))
        bases[input.nodes_1d] = make_basis(PointRule::gll, input.nodes_1d);
    }
    const std::span<const ArraySpec> arrays = problem_.signature.callers_inputs();
    std::vector<std::vector<double>> inputs(arrays.size());
    for (std::int64_t element = 0; element < distinct_; ++element) {
      const Geometry geometry = curved_element_for(problem_, bases, random);
      for (int n = 0; n < std::ssize(arrays); ++n) {
        if (element == 0 || !arrays[n].extent.is_fixed())
          append_element(n, geometry, random, inputs[n]);
      }
    }
    return inputs;
  }

  // A reference gets a struct's bytes in the place of its values.
  void append_element(int input, const Geometry& geometry, Random& random,
                      std::vector<double>& values) const {
    const ArraySpec& array = problem_.signature.callers_inputs()[input];
    const ArraySpec& declared = problem_.op.inputs[input];
    const auto named = geometry.find(array.name);
    const bool geometric = named != geometry.end() && named->second.size() == values_in(array);
    const auto [least, most] = range_of(problem_.op, input);
    for (std::size_t q = 0; q < values_in(array); ++q) {
      double value = random.between(least, most);
      if (geometric) value = named->second[q];
      if (declared.sample) value = sampled(declared, values.size());
      values.push_back(as_read_from(array, value, problem_.precision));
    }
    if (array.is_struct()) std::memcpy(values.data(), array.example.data(), array.example.size());
  }

  // Gives the output the values with which the reference finds it.
  void start_output(const ArraySpec& output, Random& random) {
    std::string& contents = contents_[expected_.size()];
    const ArraySpec& array = problem_.signature.arrays[expected_.size()];
    const std::size_t count = output.is_reduced() ? problem_.element_points() : values_in(array);
    std::vector<double>& values =
        expected_.emplace_back(distinct_ * count, neutral_term(output.terms));
    if (!output.is_in_place()) return;
    const auto [least, most] = output.range.value_or(Range{-1, 1});
    for (std::size_t q = 0; q < values.size(); ++q)
      values[q] =
          as_read_from(array, output.sample ? sampled(output, q) : random.between(least, most),
                       problem_.precision);
    contents = bytes_of(values, precision_of(array));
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
    const ArraySpec& array = problem_.signature.arrays[n];
    const std::size_t points = values_in(array);
    const double tolerance = tolerance_for(array, tolerance_);
    const std::size_t untouched = left_out_ * points * array.value_bytes();
    if (output.substr(0, untouched) !=
        (contents_[n].empty() ? std::string(untouched, '\xff') : contents_[n].substr(0, untouched)))
      return {.fault = fmt::format("it changes {} in an element that is not listed",
                                   problem_.op.outputs[n].name)};
    Verdict verdict;
    for (std::int64_t element = left_out_; element < arrangement.elements(); ++element) {
      const std::int64_t original = arrangement.original_of(element);
      const auto bytes_of_element = [&](std::int64_t number) {
        return output.substr(number * points * array.value_bytes(), points * array.value_bytes());
      };
      // A copy with the bytes of its original has the same error, and comparing bytes is far
      // quicker.
      if (original != element && original >= left_out_ &&
          bytes_of_element(element) == bytes_of_element(original))
        continue;
      const double error = error_in(bytes_of_element(element), precision_of(array),
                                    std::span(expected_[n]).subspan(original * points, points));
      if (error <= tolerance) {
        verdict.error = std::max(verdict.error, error);
        continue;
      }
      const std::string& name = problem_.op.outputs[n].name;
      return {
          .fault =
              std::isnan(error)
                  ? fmt::format("{} is not finite, or not written, in element {}", name, element)
                  : fmt::format("{} is off by {:.2g} in element {}, where {:.2g} is allowed", name,
                                error, element, tolerance),
          .error = error};
    }
    return verdict;
  }

  // The error is relative to the element's largest reference value, and NaN if a value is not
  // finite.
  static double error_in(std::string_view element, Precision stored,
                         std::span<const double> reference) {
    double largest = 0;
    double error = 0;
    for (std::size_t q = 0; q < reference.size(); ++q) {
      const double miss = real_at(element, q, stored) - reference[q];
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
