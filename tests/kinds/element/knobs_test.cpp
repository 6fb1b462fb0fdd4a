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
  const std::vector<core::Strategy> cover = pairwise_cover(seeded_strategies(
      bench.request.space(bench.context.target()), bench.request.settings.effort));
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

TEST_CASE("Fields that share cubes, and paired loads, keep the order of sums", "[thorough]") {
  Sandbox box;
  const auto [arch, op, lx, lxd, pin] =
      GENERATE(table<const char*, const char*, const char*, const char*, std::string>(
          {{"gfx90a", "ax_stress", "12", "none", "pencil,cubes=2,ahead=1,paired=1"},
           {"gfx90a", "ax_helm_vector", "5", "none", "pencil,eb=3,cubes=1"},
           {"gfx1030", "ax_helm_vector", "6", "none", "pencil,eb=2,cubes=4,paired=1,once=1"},
           {"gfx1030", "lambda2", "4", "none", "pencil,cubes=1,ahead=3,paired=1"},
           {"gfx90a", "cdtp", "4", "none", "pencil,cubes=1,paired=1"},
           {"gfx90a", "ax_curved", "4", "none", "pencil,cubes=2,paired=1"},
           {"gfx1030", "advect", "4", "6", "pencil,cubes=2,paired=1"},
           {"gfx90a", "ax_helm", "16", "none", "pencil,cubes=1"}}));
  NEEDS_STAND_IN(box, arch);
  box.set("HIP_ON_CPU_ORDER", "shuffled");
  const Words verify{"verify", "--operator", op, "--lx", lx, "--lxd", lxd, "--strategy"};
  const auto bits_with = [&](const std::string& strategy, const char* backend) {
    Words command = verify;
    command.insert(command.end(), {strategy + ",exact", "--backend", backend});
    return rows_of(command).at(0)["output_hash"];
  };
  CHECK(bits_with(pin, "hip") == bits_with("simd", "cpu"));
}

TEST_CASE("matrix is right with one cube, up to lx 16", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_ORDER", "shuffled");
  CHECK(rows_of({"verify", "--lx", "13,16", "--strategy", "matrix,waves=8,cubes=1,exact"}).size() ==
        2);
  CHECK(rows_of({"verify", "--lx", "5", "--operator", "ax_stress,opgrad,cdtp", "--strategy",
                 "matrix,tile=4,cubes=1,exact"})
            .size() == 3);
}

}  // namespace semtune::test
