#include <csignal>
#include <regex>

#include "neko/run_driver.hpp"

namespace semtune::test {
namespace {

// The driver has none of the functions by which the adapter knows a Neko, until they are preloaded.
void act_as_neko_of_2024(Sandbox& box, const Words& more_functions = {}) {
  Words libraries = more_functions;
  libraries.insert(libraries.end(), {"hip_masked_red_copy", "cuda_masked_red_copy"});
  for (std::string& name : libraries)
    name = fs::path(FILE_FAULTS_LIBRARY).replace_filename(fmt::format("lib{}.so", name));
  box.set("LD_PRELOAD", core::join(libraries, ":"));
  box.set("SEMTUNE_MODE", "no-tune");
}

core::Finished run_well(const Words& arguments) {
  const core::Finished finished = call_as_neko(arguments);
  INFO(finished.errors);
  REQUIRE(finished.exit_status == 0);
  return finished;
}

std::string taken_over(const core::Finished& finished) {
  Words taken;
  for (const std::string& line : core::split(finished.output, '\n')) {
    if (line.ends_with(": semtune")) taken.push_back(line.substr(0, line.find(':')));
  }
  return core::join(taken);
}

constexpr std::string_view all_but_sums =
    "to Gauss points, to a coarser level, fdm, layers, 0 from 2, 0 from 0, 2 from 0, sum";

void check_entries(Sandbox& box) {
  act_as_neko_of_2024(box);
  box.set("SEMTUNE_LOG", "info");
  for (const auto& [precision, sums] :
       {std::pair("f64", ", 3 sums, one sum"), {"f32", ", 3 sums"}}) {
    const core::Finished finished = run_well({precision, "entries"});
    CHECK(taken_over(finished) == std::string(all_but_sums) + sums);
    CHECK_THAT(finished.errors,
               CONTAINS("took over gather_scatter at lx 4: 2 calls\n") &&
                   CONTAINS("took over tnsr3d at lx 4 to 6: 1 call\n") &&
                   CONTAINS("left to Neko: gather_kernel, since it is no sum: 2 calls"));
  }
}

void check_step(Sandbox& box, const std::string& precision) {
  box.set("SEMTUNE_MODE", "no-tune");
  CHECK(run_well({precision, "step"}).output == "ranks: 1\nranks: 2\n");
}

}  // namespace

TEST_CASE(
    "The adapter takes Neko's gather-scatter, transfers and sums, and leaves the rest (stand-in)") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  check_entries(box);
}

TEST_CASE("The module's parts agree with Neko's own sequence (stand-in, f32)", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx1030");
  check_step(box, "f32");
}

TEST_CASE("The adapter's entries and the module's parts give the right values (GPU)", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  check_entries(box);
  for (const char* precision : {"f64", "f32"}) check_step(box, precision);
}

TEST_CASE("A Neko whose entries may have another form keeps them") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_LOG", "info");
  const core::Finished later = run_well({"f64", "entries"});
  CHECK(taken_over(later).empty());
  CHECK_THAT(later.errors, CONTAINS("fdm_do_fast, since its form in this version is not known"));
  act_as_neko_of_2024(box, {"device_mpi_allreduce"});
  CHECK(taken_over(run_well({"f64", "entries"})) == all_but_sums);
}

TEST_CASE("Neko keeps the newer entries whose kernels are not stored") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  act_as_neko_of_2024(box);
  box.set("SEMTUNE_MODE", "load-only");
  const core::Finished finished = run_well({"f64", "entries"});
  CHECK(taken_over(finished).empty());
  CHECK_THAT(finished.errors,
             CONTAINS("leaving a kernel to Neko: mode is load-only, and fdm f64 lx 4"));
}

TEST_CASE("The check mode compares with Neko's own kernels, and names one that differs") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  act_as_neko_of_2024(box);
  box.set("SEMTUNE_NEKO_CHECK", " 1 ");
  for (const char* precision : {"f64", "f32"}) {
    CHECK_THAT(run_well({precision, "entries"}).errors,
               CONTAINS("gather_scatter at lx 4: 2 calls; 1 checked, 0 differing") &&
                   CONTAINS("fdm_do_fast at lx 4: 1 call; 1 checked, 0 differing") &&
                   CONTAINS("glsc3_many: 1 call; 1 checked, 0 differing") && !CONTAINS("warning"));
  }
  box.set("SEMTUNE_NEKO_CHECK", "On");
  box.set("MOCK_NEKO_IS_WRONG", "1");
  CHECK_THAT(call_as_neko({"f64", "entries"}).errors,
             CONTAINS("warning: tnsr3d at lx 4 to 6 differs from Neko's own result by ") &&
                 CONTAINS("1 checked, 1 differing"));

  const core::Finished unlinked = call_as_neko({"f64", "4", "dudxyz", "gll"});
  CHECK(unlinked.signal == SIGABRT);
  CHECK_THAT(unlinked.errors, CONTAINS("does not export hip_dudxyz: link it again"));
  box.set("SEMTUNE_NEKO_CHECK", "-2");
  CHECK_THAT(call_as_neko({"f64", "entries"}).errors,
             CONTAINS("is '-2', but must be on, off or a number"));
}

// The drivers have the sizes of this case. A pin with no operator must not stop the newer kernels.
TEST_CASE("The module's parts agree with Neko's own sequence, on what the offline job has stored") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  write_file(box.path("a.case"),
             R"({"case": {"numerics": {"polynomial_order": 3, "dealias": true}, "scalar": {},
    "fluid": {"velocity_solver": {"type": "cg", "preconditioner": "jacobi"}, "pressure_solver": {"preconditioner": "hsmg"}}}})");
  act_as_neko_of_2024(box);
  box.set("SEMTUNE_STRATEGY", "1d");
  box.set("SEMTUNE_RECORD", box.path("requests"));
  check_step(box, "f64");
  CHECK(taken_over(run_well({"f64", "entries"})).starts_with("to Gauss points"));
  box.set("SEMTUNE_RECORD", "");

  const auto entries_of = [](const Words& source) {
    Words job{"tune", "--elements", "4"};
    job.insert(job.end(), source.begin(), source.end());
    std::set<std::string> entries;
    for (const Json& row : rows_of(job)) entries.insert(row["entry"].get<std::string>());
    return entries;
  };
  const std::size_t used = rows_of({"show"}).size();
  const std::set<std::string> recorded = entries_of({"--requests", box.path("requests")});
  CHECK(recorded.size() == used);
  CHECK(rows_of({"show"}).size() == used);
  const std::set<std::string> of_case = entries_of({"--case", box.path("a.case")});
  Words missing;
  std::ranges::set_difference(recorded, of_case, std::back_inserter(missing));
  for (std::string& entry : missing)
    entry = core::split(fs::path(entry).filename().string(), '-').front();
  // The other driver calls these two at a size that the case does not have.
  CHECK(missing == Words{"fdm", "interpolate_transposed"});
}

TEST_CASE("The Fortran module declares just the functions that the library has for it") {
  const auto functions_in = [](const std::string& file) {
    const std::string text = read_file(file);
    const std::regex name(R"((function|subroutine|void|bool)\s+(semtune_neko_\w+)\()");
    return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), name, 2), {});
  };
  const auto in_library = functions_in(SOURCE_DIR "/src/neko/step/fortran.hpp");
  CHECK(in_library.contains("semtune_neko_solve"));
  CHECK(functions_in(SOURCE_DIR "/include/semtune/semtune_neko.f90") == in_library);
}

}  // namespace semtune::test
