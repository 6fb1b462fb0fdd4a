#include "kinds/vector/test_data.hpp"

namespace semtune::core {
namespace {

// Holds a list of random vectors, and the results of dot_many or axpy_many for them.
class ListTestData final : public VectorTestData {
 public:
  // It is more than the longest stretch of a GPU's block, and short enough for 64 vectors.
  static constexpr std::int64_t largest_size = 17003;

  ListTestData(const VectorProblem& problem, int length) : VectorTestData(problem, largest_size) {
    const VectorList list = problem.signature.list.value_or(VectorList{});
    set_values(list.length, {static_cast<double>(length)});
    Random random(2);
    const std::int64_t count = VectorTestData::distinct_elements();
    std::vector<long double> y(values(0).begin(), values(0).end());
    for (int k = 0; k < length; ++k) {
      std::vector<double> v = random_values(list.vector, count, {-1.5, 1.5}, random);
      vectors_.push_back(bytes_of(v, problem.precision));
      for (std::int64_t q = 0; q < count; ++q) {
        if (has_sums()) {
          v[q] *= values(2)[q] * values(3)[q];
        } else {
          y[q] += static_cast<long double>(values(1)[k]) * v[q];
        }
      }
      if (has_sums()) expected_.push_back(v);
    }
    if (!has_sums()) expected_.emplace_back(y.begin(), y.end());
  }

  [[nodiscard]] std::vector<TestSize> sizes() const override {
    return {{.elements = 0, .listed_vectors = 3},
            {.elements = 1, .listed_vectors = 1},
            {.elements = 67, .listed_vectors = 0},
            {.elements = 2051, .misaligned = true, .listed_vectors = max_listed_vectors},
            {.elements = largest_size, .misaligned = true, .listed_vectors = 19}};
  }

  [[nodiscard]] std::unique_ptr<TestData> for_size(const TestSize& size) const override {
    return std::make_unique<ListTestData>(problem(), size.listed_vectors);
  }
  [[nodiscard]] std::string_view listed_vector(int number) const override {
    return vectors_.at(number);
  }

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    if (!has_sums()) {
      // Each vector brings one rounding.
      const auto roundings = static_cast<double>(1 + vectors_.size());
      return judge_values(arrangement, 0, outputs[0], expected_[0],
                          roundings * epsilon(problem().precision));
    }
    Verdict verdict;
    for (std::size_t k = 0; k < expected_.size() && verdict.ok(); ++k) {
      merge_verdict(verdict,
                    total_of(arrangement, Terms::sum, expected_[k])
                        .judge(fmt::format("with {} values, r[{}]", arrangement.elements(), k),
                               real_at(outputs[0], k, Precision::f64), sum_tolerance));
    }
    return verdict;
  }

 private:
  [[nodiscard]] bool has_sums() const { return problem().form == VectorForm::list_reduce; }

  std::vector<std::string> vectors_;
  std::vector<std::vector<double>> expected_;  // the terms of each sum, or the one output
};

}  // namespace

std::unique_ptr<TestData> make_list_test_data(const VectorProblem& problem) {
  return std::make_unique<ListTestData>(problem, 0);
}

}  // namespace semtune::core
