// What the real hipRTC makes of the kernels. ROCm 6 is named by SEMTUNE_TEST_HIPRTC_6.
#include <set>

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
                      const char* odd_precision) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  int blocked = 0;
  for (int lx = 4; lx <= 12; ++lx) {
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
  CHECK(blocked >= 2 * 9);
}

// Three chips of each wave size share the sizes out, and each takes the least and the largest too.
// A size is built in f64 at one wave size, and in f32 at the other.
void check_share_of_sizes(const std::string& arch, int share) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  const auto count_built = [&](int lx, const Named& options) {
    return AheadOfTime(arch, lx, options).build_candidates().size();
  };
  std::vector<int> sizes{2, 24};
  for (int lx = 3 + share; lx < 24; lx += 3) sizes.push_back(lx);
  for (const int lx : sizes) {
    const bool is_double = (lx % 2 == 0) == (core::target_named(arch).wave_size == 64);
    CHECK(count_built(
              lx, {{"precision", is_double ? "f64" : "f32"}, {"strategy", "kstep,exact"}}) == 1);
  }
  CHECK(rows_of({"compile", "--arch", arch, "--lx", "5", "--precision", "all", "--effort", "quick"})
            .size() == 12);
}

constexpr const char* pins_of_other_families =
    "stream,exact; reduce,exact; cluster,exact; list_stream,exact; list_reduce,exact; fdm,exact; "
    "groups,exact; exchange,exact; faces,exact";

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

// One strategy shows that an operator and its ceiling build.
TEST_CASE("Every operator builds for gfx90a", "[thorough]") {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, "gfx90a"), "built without HIP");
  box.set("SEMTUNE_STRATEGY", std::string("pencil,exact; ") + pins_of_other_families);
  std::set<std::string> built;
  for (const Json& row : rows_of({"compile", "--arch", "gfx90a", "--lx", "4", "--operator", "all",
                                  "--effort", "quick"})) {
    built.insert(row["operator"].get<std::string>());
    INFO(row.dump());
    if (row["lx"] > 0) CHECK(row["flat"] == 0);
  }
  CHECK(built.size() == core::built_in_operators().size());
}

// Only ROCm 6 has needed help to avoid flat accesses, so it builds every element family.
TEST_CASE("Every operator builds for gfx942", "[thorough]") {
  Sandbox box;
  SKIP_UNLESS(use_rocm_6(box), "no ROCm 6");
  box.set("SEMTUNE_STRATEGY", pins_of_other_families);
  for (const core::Operator& op : core::built_in_operators()) {
    AheadOfTime problem("gfx942", op.takes_lx ? 4 : 0,
                        {{"operator", op.name}, {"precision", "f32"}, {"effort", "quick"}});
    INFO(op.name);
    const std::vector<core::BuildResult> candidates = problem.build_candidates();
    CHECK(!candidates.empty());
    for (const core::BuildResult& built : candidates) {
      INFO(to_text(built.candidate.strategy));
      if (op.takes_lx) CHECK(problem.counts(built).flat == 0);
    }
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

TEST_CASE("Each mechanism engages on gfx90a", "[unsanitized]") { check_mechanisms("gfx90a"); }
TEST_CASE("Each mechanism engages on gfx942", "[thorough]") { check_mechanisms("gfx942"); }

TEST_CASE("Blocked kstep has no scratch on gfx90a", "[thorough]") {
  check_no_scratch("gfx90a", "f64", "f32");
}
TEST_CASE("Blocked kstep has no scratch on gfx942", "[thorough]") {
  check_no_scratch("gfx942", "f32", "f64");
}

TEST_CASE("A third of all sizes builds for gfx908", "[thorough]") {
  check_share_of_sizes("gfx908", 0);
}
TEST_CASE("A third of all sizes builds for gfx90a", "[thorough]") {
  check_share_of_sizes("gfx90a", 1);
}
TEST_CASE("A third of all sizes builds for gfx942", "[thorough]") {
  check_share_of_sizes("gfx942", 2);
}
TEST_CASE("A third of all sizes builds for gfx1030", "[thorough]") {
  check_share_of_sizes("gfx1030", 0);
}
TEST_CASE("A third of all sizes builds for gfx1100", "[thorough]") {
  check_share_of_sizes("gfx1100", 1);
}
TEST_CASE("A third of all sizes builds for gfx1201", "[thorough]") {
  check_share_of_sizes("gfx1201", 2);
}

}  // namespace semtune::test
