// The exhaustive effort's strategies, covered pairwise.
#include <set>

#include "support/kernel_bench.hpp"
#include "verify/verifier.hpp"

namespace semtune::test {
namespace {

std::set<std::string> pairs_in(const core::Strategy& strategy) {
  std::set<std::string> pairs;
  for (const auto& [one, its_value] : strategy.knobs) {
    for (const auto& [other, value] : strategy.knobs) {
      if (one <= other)
        pairs.insert(fmt::format("{} {}={} {}={}", strategy.family, one, its_value, other, value));
    }
  }
  return pairs;
}

// Every two values of two knobs that meet in any of the strategies meet in one of the result.
std::vector<core::Strategy> pairwise_cover(const std::vector<core::Strategy>& strategies) {
  std::vector<std::set<std::string>> uncovered;
  std::ranges::transform(strategies, std::back_inserter(uncovered), pairs_in);
  std::vector<core::Strategy> cover;
  for (;;) {
    const auto best = std::ranges::max_element(uncovered, {}, &std::set<std::string>::size);
    if (best->empty()) return cover;
    cover.push_back(strategies[best - uncovered.begin()]);
    for (const std::string& pair : std::exchange(*best, {})) {
      for (std::set<std::string>& pairs : uncovered) pairs.erase(pair);
    }
  }
}

void check_pairs_of_knobs(const std::string& arch, int lx, const std::string& precision) {
  Sandbox box;
  const Json simd = rows_of({"verify", "--lx", std::to_string(lx), "--precision", precision,
                             "--strategy", "simd,exact"})
                        .at(0);
  NEEDS_STAND_IN(box, arch);
  KernelBench bench(lx, {{"precision", precision}, {"effort", "exhaustive"}});
  core::Verifier verifier(*bench.context.device, bench.request.problem.signature, bench.data());
  const std::vector<core::Strategy> cover =
      pairwise_cover(bench.request.strategies(bench.context.target()));
  CHECK(cover.size() > 20);
  for (const core::Strategy& strategy : cover) {
    INFO(to_text(strategy));
    const core::Verdict verdict = verifier.check(bench.kernel(bench.candidate(to_text(strategy))));
    CHECK(verdict.fault.empty());
    if (keeps_common_order(bench.request.problem, strategy))
      CHECK(simd["output_hash"] == verdict.output_hash);
  }
}

}  // namespace

TEST_CASE("Every pair of knobs gives the bits of simd at wave 64", "[thorough]") {
  check_pairs_of_knobs("gfx90a", 8, "f32");
}
TEST_CASE("Every pair of knobs gives the bits of simd at wave 32", "[thorough]") {
  check_pairs_of_knobs("gfx1030", 4, "f64");
}

}  // namespace semtune::test
