#include <set>

#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

// Every kernel must be right, and those that keep the order of sums must give the CPU's bits.
void check_against_simd(const std::string& lx, const std::string& precision,
                        const std::string& effort) {
  const auto verify = [&](Words more) {
    more.insert(more.begin(), {"verify", "--lx", lx, "--precision", precision, "--effort", effort});
    return rows_of(more);
  };
  const Json simd = verify({"--backend", "cpu", "--strategy", "simd,exact"}).at(0);
  std::set<std::string> agreeing;
  for (const Json& row : verify({})) {
    INFO(row.dump());
    const auto strategy = row["strategy"].get<std::string>();
    CHECK(row["ok"] == true);
    if (strategy.find("evenodd") != std::string::npos || strategy.starts_with("matrix")) continue;
    CHECK(row["output_hash"] == simd["output_hash"]);
    agreeing.insert(core::split(strategy, ',').front());
  }
  CHECK(agreeing.contains("kstep") != agreeing.contains("simd"));
}

}  // namespace

TEST_EVERYWHERE("Every candidate is right, and those that should give the bits of simd",
                bits_of_simd) {
  check_against_simd("4", "f32", "normal");
  box.set("SEMTUNE_REPRODUCIBLE", "on");
  check_against_simd("7", "f64", "quick");
}

TEST_CASE("flat and pace give the bits of simd, wherever a block starts and ends") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  // Blocks that hold many elements, that straddle two, and that are a small part of one.
  const auto [op, lx, pin] = GENERATE(
      table<std::string, std::string, std::string>({{"opgrad", "2", "flat,chunk=1024"},
                                                    {"conv1", "5", "flat,chunk=100,address=offset"},
                                                    {"lambda2", "8", "flat,chunk=64,relay=1"},
                                                    {"ax_stress", "3", "pencil,eb=3,pace=2"}}));
  const Words verify{"verify", "--operator", op, "--lx", lx, "--strategy"};
  const auto row_with = [&](const std::string& strategy, const char* backend) {
    Words command = verify;
    command.insert(command.end(), {strategy + ",exact", "--backend", backend});
    return rows_of(command).at(0);
  };
  const Json row = row_with(pin, "hip");
  CHECK(row["ok"] == true);
  CHECK(row["output_hash"] == row_with("simd", "cpu")["output_hash"]);
}

TEST_CASE("Every family is right from the least lx to the largest", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  for (const char* lx : {"2", "9", "12", "17", "24"}) check_against_simd(lx, "f64", "quick");
  CHECK(rows_of({"verify", "--lx", "4-12", "--strategy", "matrix,tile=4,exact"}).size() == 9);
  CHECK(rows_of({"verify", "--lx", "4-12", "--precision", "all", "--strategy", "matrix,exact"})
            .size() == 18);
}

TEST_CASE("verify names a kernel whose bits differ, though it is within the tolerance") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_EDIT", "families/1d.h|total(n, r_plus_s, t, direct)|(r_plus_s + 2 * t) - t");
  const core::Finished finished =
      run_semtune({"verify", "--lx", "4", "--effort", "quick", "--reproducible", "on", "--json"});
  CHECK(finished.exit_status == 1);
  for (const Json& row : core::parse_json(finished.output)) {
    const bool spoilt = row["strategy"].get<std::string>().starts_with("1d");
    CHECK(row["fault"] == (spoilt ? Json("its bits differ from the others'") : Json()));
  }
}

}  // namespace semtune::test
