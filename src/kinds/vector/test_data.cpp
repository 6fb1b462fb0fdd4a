#include "kinds/vector/test_data.hpp"

#include <algorithm>
#include <cmath>

#include "support/random.hpp"

namespace semtune::core {
namespace {

// A run is as long as the widest cluster, so that copies keep clusters whole.
constexpr int run_values = 64;
constexpr std::int64_t largest_test_size = 70001;
constexpr std::int64_t distinct_values = (largest_test_size / run_values + 1) * run_values;

// This is a fraction of the sum of the terms' sizes. One term that is missed in 2^30, or a sum that
// is kept in f32, is far outside it.
constexpr double sum_tolerance = 0x1p-36;

// Scalars differ by far more than the tolerance. They are still so near to 1 in size that timing a
// kernel in place makes no value subnormal or infinite.
double scalar_for(std::size_t array) { return -(1 + 0x1p-14 * static_cast<double>(array)); }

// Holds a result that is due, and the scale against which its error is measured.
struct Expected {
  long double value = 0;
  long double scale = 0;

  void add(const Expected& other) {
    value += other.value;
    scale += other.scale;
  }
};

// Holds random vectors, and the reference's results for them.
class VectorTestData final : public TestData {
 public:
  explicit VectorTestData(const VectorProblem& problem)
      : problem_(problem),
        output_(problem.signature.arrays.front()),
        run_totals_(distinct_values / run_values) {
    Random random(1);
    for (const Array& array : problem.signature.arrays) add(array, random);
    for (std::int64_t first = 0; first < distinct_values; first += values_per_result()) {
      expected_.push_back(expected_at(first, values_per_result()));
      run_totals_[first / run_values].add(expected_.back());
    }
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return distinct_values; }
  [[nodiscard]] int elements_per_run() const override { return run_values; }
  [[nodiscard]] std::vector<TestSize> sizes() const override {
    return {{.elements = 0},
            {.elements = 1},
            {.elements = 67, .misaligned = true},
            {.elements = largest_test_size, .misaligned = true},
            {.elements = largest_test_size}};
  }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    const std::int64_t results = std::ssize(outputs[0]) / output_.value_bytes();
    const bool sum = output_.access == Access::reduced;
    const double tolerance = sum ? sum_tolerance : 4 * epsilon(problem_.precision);
    Verdict verdict;
    for (std::int64_t n = 0; n < results; ++n) {
      const Expected due = sum ? total_of(arrangement) : result_of(arrangement, n);
      const long double miss = std::abs(value_at(outputs[0], n) - due.value);
      const double error = miss == 0 ? 0 : static_cast<double>(miss / due.scale);
      if (std::isnan(error) || error > tolerance) {
        return {.fault = fmt::format("with {} values, {}[{}] is {}, not {}", arrangement.elements(),
                                     output_.name, n, value_at(outputs[0], n),
                                     static_cast<double>(due.value)),
                .error = error};
      }
      verdict.error = std::max(verdict.error, error);
    }
    return verdict;
  }

 private:
  [[nodiscard]] int values_per_result() const { return std::max(1, problem_.cluster); }

  [[nodiscard]] double random_value(const Array& array, Random& random) const {
    if (array.type == ValueType::byte) return std::floor(random.between(0, 256));
    const double size = rounded(random.between(0.5, 1.5), problem_.precision);
    return random.between(-1, 1) < 0 ? -size : size;
  }

  void add(const Array& array, Random& random) {
    std::vector<double> values{scalar_for(contents_.size())};
    if (!array.extent.is_fixed()) {
      values.resize(distinct_values);
      std::ranges::generate(values, [&] { return random_value(array, random); });
    }
    const bool is_read = array.access == Access::read || array.access == Access::in_place;
    std::string& bytes = contents_.emplace_back();
    if (is_read && array.type != ValueType::byte) bytes = bytes_of(values, problem_.precision);
    if (is_read && array.type == ValueType::byte) {
      for (const double value : values)
        bytes += static_cast<char>(static_cast<unsigned char>(value));
    }
    // A stream's first operand is its output's old value, whether or not it reads that.
    if (is_read || problem_.op.form == VectorForm::stream) operands_.push_back(values);
  }

  // The reference gets `count` values of each operand. Only a cluster has more than one.
  [[nodiscard]] Expected expected_at(std::int64_t first, std::int64_t count) const {
    std::vector<long double> arguments;
    arguments.reserve(operands_.size() * count);
    for (const std::vector<double>& array : operands_) {
      for (std::int64_t q = first; q < first + count; ++q)
        arguments.push_back(array[array.size() == 1 ? 0 : q]);
    }
    const long double value = problem_.op.reference(arguments);
    long double scale = 0;
    for (const long double argument : arguments) scale += std::abs(argument);
    return {value, problem_.op.form == VectorForm::reduce ? std::abs(value) : scale};
  }

  [[nodiscard]] Expected result_of(const Arrangement& arrangement, std::int64_t n) const {
    const std::int64_t first = n * values_per_result();
    const std::int64_t original = arrangement.original_of(first);
    const std::int64_t left = arrangement.elements() - first;
    if (left < values_per_result()) return expected_at(original, left);
    return expected_[problem_.cluster == 0 ? original : original / problem_.cluster];
  }

  [[nodiscard]] Expected total_of(const Arrangement& arrangement) const {
    Expected total;
    std::int64_t q = 0;
    for (; q + run_values <= arrangement.elements(); q += run_values)
      total.add(run_totals_[arrangement.original_of(q) / run_values]);
    for (; q < arrangement.elements(); ++q) total.add(expected_[arrangement.original_of(q)]);
    return total;
  }

  [[nodiscard]] double value_at(std::string_view bytes, std::size_t n) const {
    if (output_.type == ValueType::byte) return static_cast<unsigned char>(bytes[n]);
    return real_at(bytes, n, output_.type == ValueType::f64 ? Precision::f64 : Precision::f32);
  }

  VectorProblem problem_;
  Array output_;
  std::vector<std::string> contents_;
  std::vector<std::vector<double>> operands_;
  std::vector<Expected> expected_;  // per result, or per term of a sum
  std::vector<Expected> run_totals_;
};

}  // namespace

std::unique_ptr<TestData> make_vector_test_data(const VectorProblem& problem) {
  return std::make_unique<VectorTestData>(problem);
}

}  // namespace semtune::core
