// What the real hipRTC makes of the kernels. ROCm 6 is named by SEMTUNE_TEST_HIPRTC_6.
#include "kinds/registry.hpp"
#include "support/ahead_of_time.hpp"
#include "support/real_hiprtc.hpp"

namespace semtune::test {
namespace {

Json code_of(const std::string& arch, const std::string& strategy,
             const std::string& precision = "f64", const std::string& lx = "8") {
  return rows_of({"compile", "--arch", arch, "--lx", lx, "--precision", precision, "--strategy",
                  strategy + ",exact"})
      .at(0);
}

void check_mechanisms(const std::string& arch) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  CHECK(code_of(arch, "kstep,eb=4")["barriers"] == 16);
  CHECK(code_of(arch, "kstep,eb=4,barrier=wave")["barriers"] == 1);
  for (const std::string family : {"kstep,eb=4", "pencil,eb=4"}) {
    INFO(family);
    // Of the 64 values that a thread reads.
    CHECK(code_of(arch, family + ",address=offset")["scalar_base_loads"] >= 64);
    CHECK(code_of(arch, family)["scalar_base_loads"] < 32);
  }
  CHECK(code_of(arch, "matrix")["mfma"] > 0);
  CHECK(code_of(arch, "matrix,tile=4")["mfma"] > 0);
  CHECK(code_of(arch, "matrix", "f32")["mfma"] > 0);
  CHECK(code_of(arch, "kstep")["mfma"] == 0);
  for (const std::string family : {"kstep", "pencil"}) {
    const Json row = rows_of({"compile", "--arch", arch, "--precision", "f32", "--strategy",
                              family + ",packed=1,exact", "--disassembly", box.path("code")})[0];
    CHECK_THAT(read_file(row["disassembly"].get<std::string>()), CONTAINS("v_pk_fma_f32"));
    CHECK(row["packed"] >= 100);
  }
}

// The chips take turns with the precisions. The knobs for memory only mark loads and stores, so the
// largest size, where registers are scarcest, is enough for them.
void check_no_scratch(const std::string& arch, const char* even_precision,
                      const char* odd_precision, const std::vector<int>& few_sizes) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  const std::vector<int> sizes = sizes_to_build(4, 12, few_sizes);
  std::size_t blocked = 0;
  for (const int lx : sizes) {
    AheadOfTime problem(
        arch, lx,
        {{"precision", lx % 2 == 0 ? even_precision : odd_precision},
         {"strategy", lx == 12 ? "kstep,occupancy=0" : "kstep,occupancy=0,evict=0,once=0"}});
    for (const core::BuildResult& built : problem.build_candidates()) {
      const std::string strategy = to_text(built.candidate.strategy);
      INFO(problem.request.problem.title() << " " << strategy);
      CHECK(built.binary.resources.scratch_bytes == 0);
      if (!strategy.starts_with("kstep,eb=1,")) ++blocked;
    }
  }
  CHECK(blocked >= 2 * sizes.size());
}

// A size is built in f64 at one wave size, and in f32 at the other.
void check_sizes(const std::string& arch, const std::vector<int>& few_sizes) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  const auto precision_at = [&](int lx) {
    return (lx % 2 == 0) == (core::target_named(arch).wave_size == 64) ? "f64" : "f32";
  };
  for (const int lx : sizes_to_build(2, 24, few_sizes)) {
    AheadOfTime problem(arch, lx, {{"precision", precision_at(lx)}, {"strategy", "kstep,exact"}});
    CHECK(problem.build_candidates().size() == 1);
  }
  // At one of these sizes each wave size has f64, and at the other f32.
  const int lx = 4 + few_sizes.back() % 2;
  AheadOfTime problem(arch, lx, {{"precision", precision_at(lx)}, {"effort", "quick"}});
  const std::vector<core::Strategy> strategies = problem.one_of_each_family();
  CHECK(strategies.size() >= 3);
  for (const core::Strategy& strategy : strategies) CHECK(problem.build(strategy).ok());
}

// An operator that has several families builds two of them in turn on gfx942, since only ROCm 6 has
// needed help to avoid flat accesses, and pencil on gfx90a. The chips share out the other
// operators.
void check_operators_build(const std::string& arch, const char* precision) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  const bool is_rocm_6 = arch == "gfx942";
  std::size_t turn = 0;
  for (const core::Operator& op : core::built_in_operators()) {
    AheadOfTime problem(arch, op.takes_lx ? 4 : 0,
                        {{"operator", op.name}, {"precision", precision}, {"effort", "quick"}});
    const auto check = [&](const core::Strategy& strategy) {
      INFO(op.name << " " << to_text(strategy));
      const core::BuildResult built = problem.build(strategy);
      if (op.takes_lx) CHECK(problem.counts(built).flat == 0);
    };
    const std::vector<core::Strategy> strategies = problem.one_of_each_family();
    REQUIRE(!strategies.empty());
    ++turn;
    if (strategies.size() == 1) {
      if ((turn % 2 == 0) == is_rocm_6) check(strategies.front());
    } else if (is_rocm_6) {
      for (const std::size_t n : {turn, turn + 1}) check(strategies[n % strategies.size()]);
    } else {
      const auto pencil = std::ranges::find(strategies, "pencil", &core::Strategy::family);
      check(pencil != strategies.end() ? *pencil : strategies.front());
    }
  }
}

}  // namespace

TEST_CASE("A 16-lane clustered sum on gfx90a has DPP and no LDS access", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_HIP, "built without HIP");
  const Sandbox box;
  const auto rows = [](const std::string& combine) {
    return rows_of({"compile", "--arch", "gfx90a", "--operator", "cluster_sum", "--cluster", "16",
                    "--precision", "all", "--strategy", "cluster,exact,combine=" + combine});
  };
  const Json lanes = rows("lanes");
  CHECK(lanes[0]["dpp"] == 8);
  CHECK(lanes[1]["dpp"] == 4);
  CHECK(lanes[0]["lds"] == 0);
  CHECK(lanes[1]["lds"] == 0);
  CHECK(rows("shared")[0]["lds"] > 0);
}

TEST_CASE("The operators build for gfx90a", "[thorough]") {
  check_operators_build("gfx90a", "f64");
}
TEST_CASE("The operators build for gfx942", "[thorough]") {
  check_operators_build("gfx942", "f32");
}

// Only the arrays differ from one operator's ceiling to another's, so the quicker compiler will do.
TEST_CASE("Every operator's ceiling builds", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  std::size_t turn = 0;
  for (const core::Operator& op : core::built_in_operators()) {
    AheadOfTime problem("gfx90a", op.takes_lx ? 4 : 0, {{"operator", op.name}});
    const std::vector<core::Ceiling> ceilings = problem.request.problem.ceilings(problem.target);
    INFO(op.name);
    if (!ceilings.empty()) CHECK(problem.build(ceilings[turn++ % ceilings.size()].candidate).ok());
  }
}

TEST_CASE("The dealiasing pairs have a strategy with no scratch on AMD", "[thorough]") {
  Sandbox box;
  const auto [arch, lx] =
      GENERATE(std::pair("gfx90a", 6), std::pair("gfx942", 8), std::pair("gfx90a", 10));
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + std::string(arch));
  for (const std::string op :
       {"interpolate", "interpolate_transposed", "mass", "ax_helm", "advect", "advect_scalar"}) {
    AheadOfTime problem(arch, lx, {{"operator", op}, {"lxd", std::to_string(3 * lx / 2)}});
    const std::string family = op.starts_with("advect") ? "convect,ahead=2" : "pencil";
    const core::BuildResult built =
        problem.build(core::parse_strategy(family + ",evenodd=1,address=offset,exact"));
    INFO(problem.request.problem.title());
    CHECK(built.binary.resources.scratch_bytes == 0);
  }
}

TEST_CASE("The guards of sums and of outputs in place cost no scratch on gfx90a", "[thorough]") {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, "gfx90a"), "built without HIP");
  write_file(box.path("request.json"), R"({"lx": 8, "operator": {"name": "adding",
    "source": "void pointwise(Node, Output& w, double& s, Field u, real k) { w = {0, k * u.r, k * u.s, k * u.t}; s = w.r * u.r; }",
    "outputs": [{"name": "w", "terms": ["flux", "in_place"]}, {"name": "s", "terms": "sum"}],
    "inputs": [{"name": "u", "kind": "field"}, {"name": "k", "kind": "per_point"}]}})");
  for (const char* pin : {"kstep,eb=4,occupancy=3,exact", "pencil,eb=4,exact"}) {
    INFO(pin);
    CHECK(rows_of({"compile", "--arch", "gfx90a", "--requests", box.path("request.json"),
                   "--strategy", pin})[0]["scratch_bytes"] == 0);
  }
}

TEST_CASE("A diagonal that chooses its component at run time has no scratch", "[thorough]") {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, "gfx90a"), "built without HIP");
  write_file(box.path("request.json"),
             R"({"lx": 4, "assemble": "diagonal", "operator": {"name": "coupled",
    "source": "void pointwise(Node, Output (&w)[3], const Field (&u)[3], const real (&k)[3]) { for (int c = 0; c < 3; ++c) w[c] = {0, k[c] * u[c].r, k[c] * (u[c].s + u[2 - c].r), k[c] * u[c].t}; }",
    "outputs": [{"name": "w", "terms": "flux", "components": 3}],
    "inputs": [{"name": "u", "kind": "field", "components": 3}, {"name": "k", "kind": "per_point", "components": 3}]}})");
  CHECK(rows_of({"compile", "--arch", "gfx90a", "--requests", box.path("request.json"),
                 "--strategy", "diagonal,unroll=0,exact"})[0]["scratch_bytes"] == 0);
}

TEST_CASE("Each mechanism engages on gfx90a", "[unsanitized]") { check_mechanisms("gfx90a"); }
TEST_CASE("Each mechanism engages on gfx942", "[thorough]") { check_mechanisms("gfx942"); }

TEST_CASE("Blocked kstep has no scratch on gfx90a", "[thorough]") {
  check_no_scratch("gfx90a", "f64", "f32", {5, 12});
}
TEST_CASE("Blocked kstep has no scratch on gfx942", "[thorough]") {
  check_no_scratch("gfx942", "f32", "f64", {8, 11});
}

// Each wave size has the least lx, the largest, and odd and even ones between.
TEST_CASE("Each family, and a share of the sizes, builds for gfx908", "[thorough]") {
  check_sizes("gfx908", {2, 13});
}
TEST_CASE("Each family, and a share of the sizes, builds for gfx90a", "[thorough]") {
  check_sizes("gfx90a", {24});
}
TEST_CASE("Each family, and a share of the sizes, builds for gfx942", "[thorough]") {
  check_sizes("gfx942", {9, 17});
}
TEST_CASE("Each family, and a share of the sizes, builds for gfx1030", "[thorough]") {
  check_sizes("gfx1030", {2, 7});
}
TEST_CASE("Each family, and a share of the sizes, builds for gfx1100", "[thorough]") {
  check_sizes("gfx1100", {24});
}
TEST_CASE("Each family, and a share of the sizes, builds for gfx1201", "[thorough]") {
  check_sizes("gfx1201", {16, 19});
}

}  // namespace semtune::test
