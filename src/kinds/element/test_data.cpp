#include "kinds/element/test_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kinds/element/basis.hpp"
#include "kinds/element/geometry.hpp"
#include "model/reals.hpp"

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
bool takes_coordinates(const ElementOperator& op) {
  return std::ranges::all_of(Words{"x", "y", "z"}, [&](const std::string& name) {
    const auto input = std::ranges::find(op.inputs, name, &ElementInput::name);
    return input != op.inputs.end() && input->per == ValuesPer::point;
  });
}

// Fields have either sign, and other coefficients are positive, so that an operator may divide by
// them or take their roots.
Range range_of(const ElementOperator& op, int input) {
  return op.inputs[input].range.value_or(input < op.fields ? Range{-1, 1} : Range{0.5, 1.5});
}

// The arrays that a new curved element has for this operator's inputs, by their names.
Geometry curved_element_for(const ElementOperator& op, const Basis& shape, Random& random) {
  const Triple points = random_element(shape, random);
  Geometry geometry = geometry_of(shape, points);
  geometry["vertices"] = corners_of(shape.lx(), points);
  for (int n = 0; n < std::ssize(op.inputs); ++n) {
    const std::string& name = op.inputs[n].name;
    if (op.inputs[n].range) geometry.erase(name);
    if ((name != "x" && name != "y" && name != "z") || !takes_coordinates(op)) continue;
    const auto [least, most] = range_of(op, n);
    geometry[name] = std::midpoint(least, most) +
                     (most - least) / (2 * random_element_reach) * points[name.front() - 'x'];
  }
  return geometry;
}

double tolerance_for(const ElementProblem& problem) {
  if (problem.op.tolerance) return *problem.op.tolerance;
  if (problem.op.ill_conditioned) return std::sqrt(epsilon(problem.precision));
  return 32 * problem.lx() * epsilon(problem.precision);
}

// Holds curved elements with random fields, and the reference's results for them.
class ElementTestData final : public TestData {
 public:
  ElementTestData(const ElementProblem& problem, const Reference& reference)
      : problem_(problem),
        distinct_(distinct_elements_for(problem)),
        contents_(problem.op.outputs.size()) {
    const std::vector<std::vector<double>> inputs = make_inputs();
    for (const auto& input : inputs) contents_.push_back(bytes_of(input, problem.precision));

    const std::size_t outputs = problem.op.outputs.size();
    expected_.assign(outputs, std::vector<double>(distinct_ * problem.element_points()));
    for (std::int64_t element = 0; element < distinct_; ++element) {
      const auto first = [&](std::size_t array) {
        return problem.signature.arrays[array].offset_of(element) / problem.real_bytes();
      };
      std::vector<double*> out(outputs);
      std::vector<const double*> in(inputs.size());
      for (std::size_t n = 0; n < out.size(); ++n) out[n] = &expected_[n][first(n)];
      for (std::size_t n = 0; n < in.size(); ++n) in[n] = &inputs[n][first(outputs + n)];
      reference(problem.basis, out, in);
    }
    for (std::size_t n = 0; n < outputs; ++n) require_finite_reference(n);
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return distinct_; }
  [[nodiscard]] std::vector<TestSize> sizes() const override { return {{distinct_, true}}; }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    const double tolerance = tolerance_for(problem_);
    Verdict verdict;
    for (std::size_t n = 0; n < outputs.size(); ++n) {
      for (std::int64_t element = 0; element < arrangement.elements(); ++element) {
        const std::int64_t original = arrangement.original_of(element);
        if (original != element && have_same_bytes(outputs[n], element, original)) continue;
        const double error = error_in(outputs[n], expected_[n], element, original);
        if (error <= tolerance) {
          verdict.error = std::max(verdict.error, error);
          continue;
        }
        const std::string& name = problem_.op.outputs[n].name;
        return {
            .fault =
                std::isnan(error)
                    ? fmt::format("{} is not finite, or not written, in element {}", name, element)
                    : fmt::format("{} is off by {:.2g} in element {}, where {:.2g} is allowed",
                                  name, error, element, tolerance),
            .error = error};
      }
    }
    return verdict;
  }

 private:
  // Without this check, every kernel would be reported as wrong.
  void require_finite_reference(std::size_t output) const {
    const auto is_finite = [&](double value) {
      return std::isfinite(rounded(value, problem_.precision));
    };
    if (std::ranges::all_of(expected_[output], is_finite)) return;
    fail(SEMTUNE_VERIFY_FAILED,
         "{}: the reference itself gives {} a value that is not finite on the test data, where "
         "fields lie from -1 to 1 and other inputs from 0.5 to 1.5 unless told otherwise; give the "
         "inputs their true ranges with semtune_operator_set_range",
         problem_.title(), problem_.op.outputs[output].name);
  }

  [[nodiscard]] std::vector<std::vector<double>> make_inputs() const {
    const Basis shape = make_basis(BasisKind::gll, problem_.lx());
    const std::vector<ElementInput>& arrays = problem_.op.inputs;
    std::vector<std::vector<double>> inputs(arrays.size());
    Random random(problem_.lx());
    for (std::int64_t element = 0; element < distinct_; ++element) {
      const Geometry geometry = curved_element_for(problem_.op, shape, random);
      for (int n = 0; n < std::ssize(arrays); ++n) {
        const ElementInput& array = arrays[n];
        if (array.per == ValuesPer::call && element > 0) continue;
        const std::size_t count =
            array.per == ValuesPer::point ? problem_.element_points() : array.values;
        const auto named = geometry.find(array.name);
        const bool geometric = named != geometry.end() && named->second.size() == count;
        const auto [least, most] = range_of(problem_.op, n);
        for (std::size_t q = 0; q < count; ++q) {
          const double any = random.between(least, most);
          inputs[n].push_back(rounded(geometric ? named->second[q] : any, problem_.precision));
        }
      }
    }
    return inputs;
  }

  // A copy with the bytes of its original has the same error, and comparing bytes is far quicker.
  [[nodiscard]] bool have_same_bytes(std::string_view output, std::int64_t one,
                                     std::int64_t other) const {
    const std::size_t bytes = problem_.signature.arrays.front().bytes_for(1);
    return output.substr(one * bytes, bytes) == output.substr(other * bytes, bytes);
  }

  // The error is relative to the element's largest reference value, and NaN if a value is not
  // finite.
  [[nodiscard]] double error_in(std::string_view output, const std::vector<double>& expected,
                                std::int64_t element, std::int64_t original) const {
    const std::size_t points = problem_.element_points();
    const double* const reference = &expected[original * points];
    double largest = 0;
    double error = 0;
    for (std::size_t q = 0; q < points; ++q) {
      const double miss = real_at(output, element * points + q, problem_.precision) - reference[q];
      if (!std::isfinite(miss)) return std::nan("");
      error = std::max(error, std::abs(miss));
      largest = std::max(largest, std::abs(reference[q]));
    }
    return error == 0 ? 0 : error / largest;
  }

  ElementProblem problem_;
  std::int64_t distinct_;
  std::vector<std::string> contents_;
  std::vector<std::vector<double>> expected_;
};

}  // namespace

std::unique_ptr<TestData> make_element_test_data(const ElementProblem& problem,
                                                 const Reference& reference) {
  return std::make_unique<ElementTestData>(problem, reference);
}

}  // namespace semtune::core
