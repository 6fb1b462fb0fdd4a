#include <algorithm>
#include <cmath>

#include "sem/geometry.hpp"
#include "verify/reals.hpp"
#include "verify/sample.hpp"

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

class VectorSample final : public Sample {
 public:
  explicit VectorSample(const Problem& problem)
      : problem_(problem), output_(problem.op.outputs.front()) {
    Random random(1);
    for (const Array& array : problem.op.arrays()) add(array, random);
    // A cluster starts at every multiple of its width, and the period is prime.
    for (std::int64_t q = 0; q < period_values; ++q)
      expected_.push_back(expected_at(q * std::max(1, problem.cluster), problem.cluster));
  }

  [[nodiscard]] std::int64_t period() const override { return period_values; }
  [[nodiscard]] std::vector<Case> cases() const override {
    return {{0}, {1}, {67, true}, {70001, true}, {70001}};
  }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] Verdict judge(std::int64_t values,
                              const std::vector<std::string_view>& outputs) const override {
    const std::int64_t results = std::ssize(outputs[0]) / problem_.value_bytes(output_);
    const bool sum = output_.content == Content::sum;
    const double tolerance = sum ? sum_tolerance : 4 * problem_.epsilon();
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
    const bool is_read = contents_.size() >= problem_.op.outputs.size() || array.in_place;
    std::vector<double> values(period_values, scalar);
    for (double& value : values) {
      if (array.content == Content::bytes) {
        value = std::floor(random.between(0, 256));
      } else if (array.extent == Extent::point) {
        value = rounded(random.between(0.5, 1.5), problem_.precision);
        if (random.between(-1, 1) < 0) value = -value;
      }
    }
    std::string& bytes = contents_.emplace_back();
    if (array.content == Content::workspace) bytes.assign(sizeof(double), '\0');
    if (is_read && array.content == Content::reals) bytes = bytes_of(values, problem_.precision);
    if (is_read && array.content == Content::bytes) {
      for (const double value : values)
        bytes += static_cast<char>(static_cast<unsigned char>(value));
    }
    // A stream's first operand is its output's old value, whether or not it reads that.
    if (is_read || problem_.op.kind == Kind::stream) operands_.push_back(values);
  }

  // From each operand at `first`, or else from so many values of the only one.
  [[nodiscard]] Expected expected_at(std::int64_t first, std::int64_t run) const {
    std::vector<long double> operands;
    for (const std::vector<double>& array : operands_) {
      for (std::int64_t q = first; q < first + std::max<std::int64_t>(run, 1); ++q)
        operands.push_back(array[q % period_values]);
    }
    const long double value = problem_.op.vector_reference(operands);
    long double scale = 0;
    for (const long double operand : operands) scale += std::abs(operand);
    return {value, problem_.op.kind == Kind::reduce ? std::abs(value) : scale};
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
    if (output_.content == Content::bytes) return static_cast<unsigned char>(bytes[n]);
    return real_at(bytes, n, output_.content == Content::sum ? Precision::f64 : problem_.precision);
  }

  Problem problem_;
  Array output_;
  std::vector<std::string> contents_;
  std::vector<std::vector<double>> operands_;
  std::vector<Expected> expected_;
};

}  // namespace

std::unique_ptr<Sample> make_vector_sample(const Problem& problem) {
  return std::make_unique<VectorSample>(problem);
}

}  // namespace semtune::core
