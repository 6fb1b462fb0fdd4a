// Whether the tuner has good candidates for AMD's chips, as their real code objects show it.
#include "jit/code_object.hpp"
#include "model/residency.hpp"
#include "support/ahead_of_time.hpp"
#include "support/real_hiprtc.hpp"

namespace semtune::test {
namespace {

bool has_lean_candidate(AheadOfTime& problem, const std::string& family) {
  const auto is_lean = [&](const core::Strategy& strategy) {
    if (strategy.family != family) return false;
    const core::BuildResult built = problem.build(strategy);
    const core::RegisterUse registers{built.binary.resources.registers,
                                      core::metadata_of(built.binary.code).scalar_registers};
    return built.binary.resources.scratch_bytes == 0 &&
           residency_of(problem.target, built.candidate.schedule, registers).waves >= 4;
  };
  return std::ranges::any_of(
      seeded_strategies(problem.request.space(problem.target), problem.request.settings.effort),
      is_lean);
}

// The two chips have the same registers and shared memory. One takes the largest size, where those
// are scarcest, and the other the middle one.
void check_lean_candidates(const std::string& arch) {
  Sandbox box;
  SKIP_UNLESS(use_rocm_6(box), "no ROCm 6");
  const auto check = [&](const std::string& family, int least_lx, int most_lx,
                         const Named& options) {
    const int own_lx = arch == "gfx90a" ? most_lx : (least_lx + most_lx) / 2;
    for (const int lx : sizes_to_build(least_lx, most_lx, {own_lx})) {
      AheadOfTime problem(arch, lx, options);
      INFO(problem.request.problem.title() << " " << family);
      CHECK(has_lean_candidate(problem, family));
    }
  };
  check("pencil", 4, 16, {});
  check("matrix", 16, 16, {});
  check("pencil", 4, 12, {{"operator", "ax_helm_vector"}});
  check("pencil", 4, 12, {{"operator", "ax_stress"}});
  check("fdm", 6, 14, {{"operator", "fdm"}});
  check("convect", 6, 6, {{"operator", "advect"}, {"lxd", "9"}});
  check("convect", 8, 8, {{"operator", "advect"}, {"lxd", "12"}});
  check("batch", 2, 3, {});
  check("corners", 2, 2, {});
  check("groups", 8, 8, {{"operator", "gather_scatter"}});
}

// Gives a small problem of each family that has a knob which some back end ignores.
std::unique_ptr<AheadOfTime> small_problem(const std::string& arch, const std::string& family) {
  const std::map<std::string, std::string> operators{{"flat", "opgrad"},
                                                     {"convect", "advect_scalar"},
                                                     {"fdm", "fdm"},
                                                     {"stream", "axpy"},
                                                     {"reduce", "dot"},
                                                     {"cluster", "cluster_sum"},
                                                     {"list_stream", "axpy_many"},
                                                     {"list_reduce", "dot_many"},
                                                     {"groups", "gather_scatter"}};
  Named options{{"operator", operators.contains(family) ? operators.at(family) : "ax_helm"}};
  if (family == "convect") options["lxd"] = "6";
  if (family == "batch" || family == "corners")
    return std::make_unique<AheadOfTime>(arch, 2, options);
  const bool takes_lx = core::operator_named(options["operator"]).takes_lx;
  return std::make_unique<AheadOfTime>(arch, takes_lx ? 4 : 0, options);
}

void check_hints_of_each_family(const std::string& arch) {
  for (const std::string family : {"flat", "pencil", "kstep", "matrix", "fdm", "stream"}) {
    INFO(family);
    const auto problem = small_problem(arch, family);
    const core::InstructionCounts evicting = problem->counts(family + ",evict=1");
    CHECK(evicting.nontemporal_stores > 0);
    CHECK(evicting.nontemporal_loads == 0);
    const core::InstructionCounts reading_once = problem->counts(family + ",once=1");
    CHECK(reading_once.nontemporal_stores == 0);
    CHECK(reading_once.nontemporal_loads > 0);
  }
  for (const std::string family : {"convect", "reduce", "list_stream", "list_reduce"}) {
    INFO(family);
    const auto problem = small_problem(arch, family);
    CHECK(problem->counts(family + ",once=1").nontemporal_loads >
          problem->counts(family).nontemporal_loads);
  }
}

void check_memory_knobs(const std::string& arch) {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, arch), "no hipRTC for " + arch);
  // The families share the code of the hints, which the rest shows on each chip.
  if (arch == "gfx942") check_hints_of_each_family(arch);

  // A thread reads 8 arrays in 8 planes.
  AheadOfTime helmholtz(arch, 8, {});
  CHECK(helmholtz.counts("pencil").wide_loads == 0);
  CHECK(helmholtz.counts("pencil,paired=1").wide_loads == 32);
  CHECK(helmholtz.counts("pencil,paired=1,once=1").nontemporal_loads == 32);
  CHECK(helmholtz.counts("pencil,eb=2,cubes=1").barriers >
        helmholtz.counts("pencil,eb=2").barriers);
  CHECK(helmholtz.counts("matrix,cubes=1").barriers > helmholtz.counts("matrix").barriers);

  const core::Ceiling ceiling = helmholtz.request.problem.ceilings(helmholtz.target).back();
  const core::InstructionCounts streaming = helmholtz.counts(helmholtz.build(ceiling.candidate));
  CHECK(ceiling.is_likely);
  CHECK(streaming.wide_loads >= 8);
  CHECK(streaming.nontemporal_loads >= 8);
  CHECK(streaming.nontemporal_stores > 0);
}

// Each knob is changed alone, since the kernel could hide the effect of two.
void check_idle_knobs(const std::string& arch) {
  const core::Target target = core::target_named(arch);
  int checked = 0;
  for (const core::Family* listed : core::families()) {
    const core::Family& family = *listed;
    // It has no built-in operator, and shares those knobs with batch.
    if (family.is_wildcard() || !family.can_run_on(target) || family.name == "diagonal") continue;
    for (const core::Knob& knob : family.knobs) {
      if (std::ranges::count(knob.no_effect_on, target.backend) == 0) continue;
      INFO(family.name << " " << knob.name);
      const auto problem = small_problem(arch, family.name);
      const int other = knob.default_value < knob.most ? knob.default_value + 1 : knob.least;
      CHECK(is_same_kernel(problem->build(core::make_strategy(family.name)),
                           problem->build(core::make_strategy(family.name, {{knob.name, other}}))));
      ++checked;
    }
  }
  CHECK(checked >= 12);
}

}  // namespace

TEST_CASE("The normal effort has no scratch and 4 waves on gfx90a", "[thorough]") {
  check_lean_candidates("gfx90a");
}
TEST_CASE("The normal effort has no scratch and 4 waves on gfx942", "[thorough]") {
  check_lean_candidates("gfx942");
}

TEST_CASE("The knobs for memory engage on gfx90a", "[thorough]") { check_memory_knobs("gfx90a"); }
TEST_CASE("The knobs for memory engage on gfx942", "[thorough]") { check_memory_knobs("gfx942"); }

TEST_CASE("A knob that is marked as having no effect leaves the machine code alone", "[thorough]") {
  Sandbox box;
  SKIP_UNLESS(use_rocm_6(box), "no ROCm 6");
  check_idle_knobs("gfx942");
  check_idle_knobs("x86-64-v3");
}

TEST_CASE("A compute unit holds the waves that its scarcest resource allows") {
  const auto waves = [](const char* arch, int threads, int shared_bytes, core::RegisterUse used) {
    const core::Residency residency = residency_of(
        core::target_named(arch), {.threads = threads, .shared_bytes = shared_bytes}, used);
    return fmt::format("{} {}", residency.waves, residency.limit);
  };
  CHECK(waves("gfx90a", 256, 0, {64, 32}) == "32 wave_slots");
  CHECK(waves("gfx90a", 256, 0, {65, 32}) == "28 registers");
  CHECK(waves("gfx90a", 256, 0, {257, 32}) == "4 registers");
  CHECK(waves("gfx90a", 256, 0, {32, 102}) == "28 scalar_registers");
  CHECK(waves("gfx942", 144, 32768, {64, 32}) == "6 shared_memory");
  CHECK(waves("gfx942", 144, 32769, {64, 32}) == "3 shared_memory");
  CHECK(waves("gfx950", 144, 32769, {64, 32}) == "12 shared_memory");
  CHECK(waves("sm_90", 32, 0, {32}) == "32 block_slots");
  CHECK(waves("sm_90", 128, 0, {168}) == "12 registers");
}

TEST_CASE("compile gives each candidate's waves, and what limits them", "[unsanitized]") {
  Sandbox box;
  SKIP_UNLESS(use_compiler_for(box, "gfx90a"), "built without HIP");
  const Json row =
      rows_of({"compile", "--arch", "gfx90a", "--strategy", "pencil,eb=4,exact"}).at(0);
  CHECK(row["waves"] == 4);
  CHECK(row["limited_by"] == "shared_memory");
}

}  // namespace semtune::test
