// What the real hipRTC makes of the kernels. ROCm 6 is named by SEMTUNE_TEST_HIPRTC_6.
#include <set>

#include "kinds/registry.hpp"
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

void check_no_scratch(const std::string& arch, const std::string& f64_sizes,
                      const std::string& f32_sizes) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  int blocked = 0;
  for (const auto& [precision, sizes] :
       {std::pair("f64", f64_sizes), std::pair("f32", f32_sizes)}) {
    for (const Json& row : rows_of({"compile", "--arch", arch, "--lx", sizes, "--precision",
                                    precision, "--strategy", "kstep,occupancy=0"})) {
      INFO(row.dump());
      CHECK(row["scratch_bytes"] == 0);
      if (!row["strategy"].get<std::string>().starts_with("kstep,eb=1,")) ++blocked;
    }
  }
  CHECK(blocked >= 2 * 9);
}

// Three chips of each wave size share the sizes out, and each takes the least and the largest too.
void check_share_of_sizes(const std::string& arch, int share) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  Words sizes{"2", "24"};
  for (int lx = 3 + share; lx < 24; lx += 3) sizes.push_back(std::to_string(lx));
  CHECK(rows_of({"compile", "--arch", arch, "--lx", core::join(sizes, ","), "--precision", "all",
                 "--strategy", "kstep,exact"})
            .size() == 18);
  CHECK(rows_of({"compile", "--arch", arch, "--lx", "5", "--precision", "all", "--effort", "quick"})
            .size() == 12);
}

// One strategy shows that an operator builds. Only ROCm 6 has needed help to avoid flat accesses,
// so it builds every element family.
void check_every_operator(const std::string& arch, const std::string& precision) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  const std::string vector_pins =
      "stream,exact; reduce,exact; cluster,exact; list_stream,exact; list_reduce,exact; fdm,exact; "
      "groups,exact; exchange,exact; faces,exact";
  box.set("SEMTUNE_STRATEGY", arch == "gfx90a" ? "pencil,exact; " + vector_pins : vector_pins);
  std::set<std::string> built;
  for (const Json& row : rows_of({"compile", "--arch", arch, "--lx", "4", "--operator", "all",
                                  "--precision", precision, "--effort", "quick"})) {
    built.insert(row["operator"].get<std::string>());
    INFO(row.dump());
    if (row["lx"] > 0) CHECK(row["flat"] == 0);
  }
  CHECK(built.size() == core::built_in_operators().size());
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

TEST_CASE("Every operator builds for gfx90a", "[thorough]") {
  check_every_operator("gfx90a", "f64");
}
TEST_CASE("Every operator builds for gfx942", "[thorough]") {
  check_every_operator("gfx942", "f32");
}

TEST_CASE("The dealiasing pairs have a strategy with no scratch on AMD", "[thorough]") {
  Sandbox box;
  const auto [arch, lx] =
      GENERATE(std::pair("gfx90a", 6), std::pair("gfx942", 8), std::pair("gfx90a", 10));
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + std::string(arch));
  const std::string convect = ":convect,evenodd=1,ahead=2,address=offset,exact";
  const Json rows = rows_of(
      {"compile", "--arch", arch, "--lx", std::to_string(lx), "--lxd", std::to_string(3 * lx / 2),
       "--operator", "interpolate,interpolate_transposed,mass,ax_helm,advect,advect_scalar",
       "--strategy",
       "pencil,evenodd=1,address=offset,exact; advect" + convect + "; advect_scalar" + convect});
  CHECK(rows.size() == 6);
  for (const Json& row : rows) {
    INFO(row.dump());
    CHECK(row["scratch_bytes"] == 0);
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
  check_no_scratch("gfx90a", "4,6,8,10,12", "5,7,9,11");
}
TEST_CASE("Blocked kstep has no scratch on gfx942", "[thorough]") {
  check_no_scratch("gfx942", "5,7,9,11", "4,6,8,10,12");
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
