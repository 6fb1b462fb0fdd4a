// Runs the Fortran module in the program of step/main.f90, which stops if a part's result is not
// that of Neko's own type.
#include <regex>

#include "adapters/neko/run_driver.hpp"
#include "device/device.hpp"

namespace semtune::test {
namespace {

constexpr const char* in_f64 = "neko_module_hip_f64";
constexpr const char* every_part =
    "advection, history, pressure residual, hsmg, pressure solve, velocity residual, velocity "
    "solve, heat advection, heat solve, salt advection, salt solve";

bool is_built(const std::string& program) {
  return fs::exists(fs::path(SEMTUNE_PROGRAM).replace_filename(program));
}

core::Finished step_with(const Words& words, const std::string& program = in_f64) {
  return succeeded(run_as_neko(program, words));
}

// Lists what one step has printed under this heading.
std::string said(const core::Finished& finished, int step, const std::string& heading) {
  const std::string start = fmt::format("step {}, {}: ", step, heading);
  Words items;
  for (const std::string& line : core::split(finished.output, '\n')) {
    if (line.starts_with(start)) items.push_back(line.substr(start.size()));
  }
  return core::join(items);
}

// Lists the parts that the warnings say stay Neko's, or go back to it, each as often as it is
// named.
std::string warned_of(const core::Finished& finished, const std::string& words) {
  const std::regex warning("warning: (.*) " + words);
  const std::string& log = finished.errors;
  return core::join(Words(std::sregex_token_iterator(log.begin(), log.end(), warning, 1), {}));
}

// By the third step the checks are over, so a part in which Neko's own type runs has gone back.
core::Finished check_all_is_served(const Words& words, const std::string& program = in_f64) {
  INFO(program << ' ' << core::join(words, " "));
  const core::Finished finished = step_with(words, program);
  std::string parts = every_part;
  if (std::ranges::count(words, "projection") > 0) {
    parts = std::regex_replace(parts, std::regex("pressure solve, (.*velocity solve)"),
                               "$1, projected solves");
  }
  CHECK(said(finished, 0, "by Neko") == parts);
  CHECK(said(finished, 3, "by Neko").empty());
  CHECK_THAT(finished.output + finished.errors, !CONTAINS("warn"));
  return finished;
}

// The exchange and the sums go through the host, and then stay on the device.
void check_two_ranks(const std::string& program = in_f64) {
  for (const Words& words : {Words{"two-ranks", "projection"},
                             {"two-ranks"},
                             {"two-ranks", "device-sums"},
                             {"two-ranks", "projection", "device-exchange", "device-sums"}})
    CHECK(said(check_all_is_served(words, program), 3, "sums beyond two for each iteration") ==
          "1");
}

void check_one_rank(Sandbox& box) {
  box.set("SEMTUNE_LOG", "info");
  const core::Finished finished = check_all_is_served({"own-hook", "line-twice"});
  box.set("SEMTUNE_LOG", "");
  CHECK_THAT(finished.output, CONTAINS("the user's hook ran after step 0"));
  CHECK_THAT(finished.errors,
             CONTAINS("took over advection at lx 4 to 6: 3 calls; 2 checked, 0 differing") &&
                 CONTAINS("took over cg for one field at lx 4: 6 calls; 2 checked, 0 differing"));
  // Only step 0 counts, since the entries are left to Neko while its own type runs for a check.
  CHECK_THAT(finished.errors, CONTAINS("took over tnsr3d at lx 4 to 6: 1 call;"));
  // The host's density is out of date in step 1. The other two are the scalars' heat capacities.
  CHECK(said(finished, 1, "copied") == "257, 1, 1");
  CHECK(said(finished, 2, "copied") == "1, 1, 1");
  // The pressure's residual waits only for the geometry's fingerprint, and hsmg not at all.
  CHECK(said(finished, 3, "waits") == "1, 0, 0");
  CHECK(said(finished, 3, "diagonals") == "0");
  CHECK(said(finished, 3, "CFL numbers by Neko") == "3");
  CHECK_THAT(finished.errors, !CONTAINS("_affine"));
}

void check_projection_on_parallelepipeds(Sandbox& box) {
  box.set("SEMTUNE_LOG", "info");
  const core::Finished finished = check_all_is_served({"affine", "projection"});
  box.set("SEMTUNE_LOG", "");
  CHECK(said(finished, 3, "CFL numbers by Neko") == "2");
  for (const std::string part : {"projection of the pressure", "projection of the velocity"})
    CHECK_THAT(finished.errors, CONTAINS(part + " at lx 4: 12 calls; 2 checked, 0 differing"));
  for (const std::string kernel :
       {"advect", "advect_scalar", "neko_curl", "neko_helmholtz_three", "neko_helmholtz_varying"})
    CHECK_THAT(finished.errors, CONTAINS(kernel + "_affine f64"));
  // Three fields, the pressure, three forces and three results, and 16 constants for each element.
  CHECK(std::regex_search(
      finished.errors,
      std::regex("velocity residual +[0-9.]+ ms +0.021 MB, [0-9.]+ of the ceiling")));
}

// The checks would find a short cut that rests on old data, but a real run has few of them.
void check_hooks_end_short_cuts(Sandbox& box) {
  box.set("SEMTUNE_NEKO_CHECK", "off");
  const core::Finished moved = step_with({"affine", "other-mesh", "projection"});
  CHECK(said(moved, 3, "diagonals") == "1");
  CHECK(said(moved, 3, "by Neko") == "projected solves");
  CHECK(warned_of(moved, "stays Neko's own") == "a projection");
  const core::Finished thinned = step_with({"other-viscosity"});
  CHECK(said(thinned, 2, "diagonals") + said(thinned, 3, "diagonals") == "10");
  box.set("SEMTUNE_NEKO_CHECK", "");
}

void check_what_stays_nekos(Sandbox& box) {
  box.set("SEMTUNE_NEKO_CHECK", "off");
  const core::Finished various = step_with({"cyclic", "tamg", "oifs", "monitor", "own-properties"});
  CHECK(said(various, 3, "by Neko") ==
        "advection, history, pressure residual, hsmg, pressure solve, velocity solve, heat "
        "advection, salt advection");
  CHECK(said(various, 3, "copied") == "256, 256, 256");
  CHECK(warned_of(various, "stays Neko's own") ==
        "the advection, the history, the velocity solver, the pressure's preconditioner, the "
        "density's copy to "
        "the host, the advection of heat, the heat capacity's copy to the host, the advection of "
        "salt, the pressure's residual");
  CHECK_THAT(various.errors, CONTAINS("since the case is cyclic"));

  CHECK(warned_of(step_with({"monitor", "one-step"}), "stays Neko's own") ==
        "the velocity solver, the pressure's solver");

  const core::Finished stress = step_with({"stress", "one-step"});
  CHECK(said(stress, 1, "by Neko") ==
        "pressure residual, pressure solve, velocity residual, velocity solve");
  CHECK(warned_of(stress, "stays Neko's own") ==
        "the velocity's residual, the pressure's residual, a solve");
  box.set("SEMTUNE_NEKO_CHECK", "");
}

// Step 0 has the same errors, so each call has given Neko's result, also that which found one.
void check_what_differs_goes_back() {
  const core::Finished wrong =
      step_with({"wrong-advection", "wrong-pressure-residual", "wrong-hsmg", "wrong-cg"});
  CHECK(
      said(wrong, 3, "by Neko") ==
      "advection, pressure residual, hsmg, pressure solve, velocity solve, heat solve, salt solve");
  CHECK(
      warned_of(wrong, "differs from Neko's own result by .*, in call 1,") ==
      "advection at lx 4 to 6, pressure residual at lx 4, hsmg at lx 4, cg for the velocity at lx "
      "4, cg for one field at lx 4");
  CHECK(warned_of(step_with({"wrong-history", "wrong-gmres"}), "differs") ==
        "history at lx 4, gmres at lx 4");
  CHECK(warned_of(step_with({"wrong-operator", "projection"}), "differs") ==
        "pressure operator at lx 4, projection of the pressure at lx 4, projection of the velocity "
        "at lx 4");
  CHECK(said(step_with({"two-ranks", "other-rank-differs"}), 3, "by Neko") == every_part);
}

std::set<std::string> entries_of(const Words& source) {
  Words job{"tune", "--elements", "4"};
  job.insert(job.end(), source.begin(), source.end());
  std::set<std::string> entries;
  for (const Json& row : rows_of(job)) entries.insert(row["entry"].get<std::string>());
  return entries;
}

// The programs have the sizes of this case.
void check_job_covers_what_was_recorded(Sandbox& box) {
  write_file(box.path("a.case"),
             R"({"case": {"numerics": {"polynomial_order": 3, "dealias": true},
    "scalars": [{"solver": {"type": "cg", "preconditioner": {"type": "jacobi"}}}],
    "fluid": {"velocity_solver": {"type": "cg", "preconditioner": {"type": "jacobi"}},
              "pressure_solver": {"type": "gmres", "preconditioner": {"type": "hsmg"}}}}})");
  const std::size_t used = rows_of({"show"}).size();
  const std::set<std::string> recorded = entries_of({"--requests", box.path("requests")});
  CHECK(recorded.size() == used);
  CHECK(rows_of({"show"}).size() == used);
  Words missing;
  std::ranges::set_difference(recorded, entries_of({"--case", box.path("a.case")}),
                              std::back_inserter(missing));
  CHECK(missing == Words{});
}

}  // namespace

// One test has all that needs the module's kernels, so that they are made once.
TEST_CASE("Neko's module agrees with Neko's own sequence, on what the offline job stores") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  SKIP_UNLESS(is_built(in_f64), "there is no Fortran compiler");
  // A pin that names no operator must not stop the module's kernels.
  box.set("SEMTUNE_STRATEGY", "1d");
  box.set("SEMTUNE_RECORD", box.path("requests"));
  check_one_rank(box);
  check_two_ranks();
  check_projection_on_parallelepipeds(box);
  check_hooks_end_short_cuts(box);
  check_what_stays_nekos(box);
  check_what_differs_goes_back();
  for (const char* scene : {"tensors", "gather", "sums"}) succeeded(call_as_neko({"f64", scene}));
  box.set("SEMTUNE_RECORD", "");
  check_job_covers_what_was_recorded(box);
}

TEST_CASE("Neko's module agrees with Neko's own sequence (stand-in, f32)", "[thorough]") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx1030");
  SKIP_UNLESS(is_built("neko_module_hip_f32"), "built without Fortran");
  check_all_is_served({"no-surfaces", "affine", "projection"}, "neko_module_hip_f32");
}

TEST_CASE("Neko's module agrees with Neko's own sequence (GPU)", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  box.set("SEMTUNE_MODE", "no-tune");
  const bool is_hip =
      core::open_device(core::Backend::automatic)->info().target.backend == core::Backend::hip;
  for (const char* precision : {"f64", "f32"}) {
    const std::string program =
        fmt::format("neko_module_{}_{}", is_hip ? "hip" : "cuda", precision);
    SKIP_UNLESS(is_built(program), "built without Fortran");
    check_all_is_served({"affine", "projection"}, program);
    check_two_ranks(program);
  }
}

TEST_CASE("Neko's module warns when it replaces nothing") {
  Sandbox box;
  NEEDS_UNTUNED_STAND_IN(box, "gfx90a");
  SKIP_UNLESS(is_built(in_f64), "there is no Fortran compiler");
  const auto check_warns = [](const std::string& word, const std::string& warning) {
    const core::Finished finished = step_with({word, "one-step"});
    CHECK(said(finished, 1, "by Neko") == every_part);
    CHECK_THAT(finished.output + finished.errors, CONTAINS(warning));
  };
  check_warns("line-left-out", "user_setup does not end with: call semtune_take_over(user)");
  check_warns("hook-set-after", "user%initialize was set after that call");
  check_warns("two-dimensions", "the mesh is not three-dimensional");
  box.set("MOCK_NEKO_VERSION", "1.1");
  check_warns("own-hook", "the module knows only Neko 1.0");
}

}  // namespace semtune::test
