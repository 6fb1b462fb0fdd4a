#include "kinds/vector/test_data.hpp"

namespace semtune::core {
namespace {

// Works out the result of each cluster as it is needed.
class ClusterTestData final : public VectorTestData {
 public:
  explicit ClusterTestData(const VectorProblem& problem) : VectorTestData(problem) {}

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    const int width = problem().cluster;
    const std::size_t bytes = problem().real_bytes();
    Verdict verdict;
    for (std::int64_t first = 0; first < arrangement.elements() && verdict.ok(); first += width) {
      const std::int64_t original = arrangement.original_of(first);
      const std::int64_t length = std::min<std::int64_t>(width, arrangement.elements() - first);
      const std::string_view result = outputs[0].substr(first / width * bytes, bytes);
      // A whole copy with the bytes of its original has been judged already.
      if (original != first && length == width &&
          result == outputs[0].substr(original / width * bytes, bytes))
        continue;
      ExpectedTotal total(problem().within_cluster);
      for (const double value : std::span(values(1)).subspan(original, length)) total.add(value);
      merge_verdict(
          verdict,
          total.judge(fmt::format("with {} values, r[{}]", arrangement.elements(), first / width),
                      real_at(result, 0, problem().precision), 4 * epsilon(problem().precision)));
    }
    return verdict;
  }
};

}  // namespace

std::unique_ptr<TestData> make_cluster_test_data(const VectorProblem& problem) {
  return std::make_unique<ClusterTestData>(problem);
}

}  // namespace semtune::core
