#pragma once

#include "kinds/pointwise/expected.hpp"
#include "kinds/vector/problem.hpp"
#include "support/random.hpp"

namespace semtune::core {

std::unique_ptr<TestData> make_pointwise_test_data(const VectorProblem& problem,
                                                   const BuildTools& tools);
std::unique_ptr<TestData> make_cluster_test_data(const VectorProblem& problem);
std::unique_ptr<TestData> make_list_test_data(const VectorProblem& problem);

// Holds random values for the arrays that a vector kernel reads. Each form derives its test data
// from this, and adds the results that are due.
class VectorTestData : public TestData {
 public:
  // A run is as long as the widest cluster, so that copies keep clusters whole.
  static constexpr int run_values = 64;

  [[nodiscard]] std::int64_t distinct_elements() const override { return distinct_; }
  [[nodiscard]] int elements_per_run() const override { return run_values; }
  [[nodiscard]] std::vector<TestSize> sizes() const override;
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_[array];
  }

 protected:
  explicit VectorTestData(const VectorProblem& problem, std::int64_t largest_size = 70001);

  [[nodiscard]] const VectorProblem& problem() const { return problem_; }
  // The arrays are numbered as in the signature. One that is not read has no values.
  [[nodiscard]] const std::vector<double>& values(std::size_t array) const {
    return values_[array];
  }
  void set_values(std::size_t array, std::vector<double> values);

  // Each value of the output may be off by `tolerance` times the largest that is due.
  [[nodiscard]] Verdict judge_values(const Arrangement& arrangement, std::size_t array,
                                     std::string_view output, std::span<const double> expected,
                                     double tolerance) const;
  [[nodiscard]] static ExpectedTotal total_of(const Arrangement& arrangement, Terms reduction,
                                              std::span<const double> terms);

 private:
  VectorProblem problem_;
  std::int64_t largest_size_;
  std::int64_t distinct_;
  std::vector<std::vector<double>> values_;
  std::vector<std::string> contents_;
};

std::vector<double> random_values(const ArraySpec& array, std::int64_t count, Range range,
                                  Random& random);
double value_at(const ArraySpec& array, std::string_view bytes, std::size_t n);

}  // namespace semtune::core
