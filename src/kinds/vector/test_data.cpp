#include "kinds/vector/test_data.hpp"

#include <algorithm>
#include <cmath>

#include "model/reals.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

constexpr std::int64_t period_values = 4099;
// Near enough to 1 in size that timing a kernel in place makes no value subnormal or infinite.
constexpr double scalar = -(1 + 0x1p-14);
// Of the sum of the terms' sizes. One term missed in 2^30, or a sum kept in f32, is far outside it.
constexpr double sum_tolerance = 0x1p-36;

struct Expected {
  long double value;
  long double scale;  // that the error is set against
};

class VectorTestData final : public TestData {
 public:
  explicit VectorTestData(const VectorProblem& problem)
      : problem_(problem), output_(problem.signature.arrays.front()) {
    Random random(1);
    for (const Array& array : problem.signature.arrays) add(array, random);
    // A cluster starts at every multiple of its width, and the period is prime.
    for (std::int64_t q = 0; q < period_values; ++q)
      expected_.push_back(expected_at(q * std::max(1, problem.cluster), problem.cluster));
  }

  [[nodiscard]] std::int64_t period() const override { return period_values; }
  [[nodiscard]] std::vector<TestSize> sizes() const override {
    return {{0}, {1}, {67, true}, {70001, true}, {70001}};
  }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] Verdict judge(std::int64_t values,
                              const std::vector<std::string_view>& outputs) const override {
    const std::int64_t results = std::ssize(outputs[0]) / output_.value_bytes();
    const bool sum = output_.access == Access::reduced;
    const double tolerance = sum ? sum_tolerance : 4 * epsilon(problem_.precision);
    Verdict verdict;
    for (std::int64_t n = 0; n < results; ++n) {
      const Expected due = sum ? total_of(values) : result_of(n, values);
      const long double miss = std::abs(value_at(outputs[0], n) - due.value);
      const double error = miss == 0 ? 0 : static_cast<double>(miss / due.scale);
      if (std::isnan(error) || error > tolerance) {
        return {.fault = fmt::format("with {} values, {}[{}] is {}, not {}", values, output_.name,
                                     n, value_at(outputs[0], n), static_cast<double>(due.value)),
                .error = error};
      }
      verdict.error = std::max(verdict.error, error);
    }
    return verdict;
  }

 private:
  void add(const Array& array, Random& random) {
    const bool is_read = array.access == Access::read || array.access == Access::in_place;
    std::vector<double> values(period_values, scalar);
    for (double& value : values) {
      if (array.type == ValueType::byte) {
        value = std::floor(random.between(0, 256));
      } else if (array.extent == Extent{}) {
        value = rounded(random.between(0.5, 1.5), problem_.precision);
        if (random.between(-1, 1) < 0) value = -value;
      }
    }
    std::string& bytes = contents_.emplace_back();
    if (array.access == Access::workspace) bytes.assign(sizeof(double), '\0');
    if (is_read && array.type != ValueType::byte) bytes = bytes_of(values, problem_.precision);
    if (is_read && array.type == ValueType::byte) {
      for (const double value : values)
        bytes += static_cast<char>(static_cast<unsigned char>(value));
    }
    // A stream's first operand is its output's old value, whether or not it reads that.
    if (is_read || problem_.op.form == VectorForm::stream) operands_.push_back(values);
  }

  // From each operand at `first`, or else from so many values of the only one.
  [[nodiscard]] Expected expected_at(std::int64_t first, std::int64_t run) const {
    std::vector<long double> operands;
    for (const std::vector<double>& array : operands_) {
      for (std::int64_t q = first; q < first + std::max<std::int64_t>(run, 1); ++q)
        operands.push_back(array[q % period_values]);
    }
    const long double value = problem_.op.reference(operands);
    long double scale = 0;
    for (const long double operand : operands) scale += std::abs(operand);
    return {value, problem_.op.form == VectorForm::reduce ? std::abs(value) : scale};
  }

  [[nodiscard]] Expected result_of(std::int64_t n, std::int64_t values) const {
    const std::int64_t first = n * problem_.cluster;
    return first + problem_.cluster > values ? expected_at(first, values - first)
                                             : expected_[n % period_values];
  }

  [[nodiscard]] Expected total_of(std::int64_t values) const {
    Expected total{0, 0};
    for (std::int64_t q = 0; q < period_values; ++q) {
      const std::int64_t times = (values + period_values - 1 - q) / period_values;
      total.value += times * expected_[q].value;
      total.scale += times * expected_[q].scale;
    }
    return total;
  }

  [[nodiscard]] double value_at(std::string_view bytes, std::size_t n) const {
    if (output_.type == ValueType::byte) return static_cast<unsigned char>(bytes[n]);
    return real_at(bytes, n,
                   output_.access == Access::reduced ? Precision::f64 : problem_.precision);
  }

  VectorProblem problem_;
  Array output_;
  std::vector<std::string> contents_;
  std::vector<std::vector<double>> operands_;
  std::vector<Expected> expected_;
};

}  // namespace

std::unique_ptr<TestData> make_vector_test_data(const VectorProblem& problem) {
  return std::make_unique<VectorTestData>(problem);
}

}  // namespace semtune::core
