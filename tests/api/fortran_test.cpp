#include <regex>

#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

Words matches_in(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

core::Finished run_built(const std::string& program) {
  return core::run_process({fs::path(SEMTUNE_PROGRAM).replace_filename(program)});
}

}  // namespace

TEST_CASE("Every function and constant of the C interface is in the Fortran module") {
  const std::string header = read_file(SOURCE_DIR "/include/semtune/semtune.h");
  std::string module = read_file(SOURCE_DIR "/include/semtune/semtune.f90");
  for (const std::string& part : matches_in(module, "include '(.+)'"))
    module += read_file(SOURCE_DIR "/include/semtune/" + part);
  const std::string declarations = module.substr(0, module.find("interface"));
  const Words functions = matches_in(header, R"(SEMTUNE_API [^;(]*\b(semtune_\w+)\()");
  CHECK(functions.size() + 1 == matches_in(header, "(SEMTUNE_API)").size());
  for (const std::string& name : functions) {
    INFO(name);
    CHECK(matches_in(module, "(name='" + name + "')").size() == 1);
    CHECK(matches_in(declarations, "\\b(" + name + ")\\b").size() == 1);
  }
  const std::string constant = R"((SEMTUNE_\w+ = \d+))";
  CHECK_THAT(matches_in(declarations, constant),
             Catch::Matchers::UnorderedEquals(matches_in(header, constant)));
}

// gfortran shares a function result's deferred length between threads, and a true logical of
// Intel's or NVIDIA's compiler is no bool to C++. Neither shows in a run of one thread with
// gfortran.
TEST_CASE("The Fortran modules return no deferred length, and pass no logical to C") {
  std::vector<fs::path> files;
  for (const char* folder : {SOURCE_DIR "/include", SOURCE_DIR "/adapters"}) {
    for (const char* extension : {".f90", ".inc"})
      std::ranges::copy(files_in(folder, extension), std::back_inserter(files));
  }
  CHECK(files.size() > 2);
  for (const fs::path& file : files) {
    INFO(file);
    const std::string module = read_file(file);
    CHECK(matches_in(module, R"((character\((len=)?:\)))").empty());
    CHECK(matches_in(module, R"((logical\(c_bool\)(?! function)))").empty());
  }
}

TEST_CASE("The Fortran module's other calls give their answers", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_FORTRAN, "built without Fortran");
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  const core::Finished finished = run_built("fortran_calls");
  INFO(finished.output << finished.errors);
  CHECK(finished.exit_status == 0);
}

TEST_CASE("A Fortran program numbers a mesh from its vertices, and sums over its nodes",
          "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_FORTRAN, "built without Fortran");
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  CHECK(run_built("example_gather_scatter_fortran").output ==
        "160 nodes, 14 faces on the boundary\n24 nodes are in two elements, and 4 in three\n");
}

TEST_CASE("A Fortran program tunes and launches a kernel of its own", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_FORTRAN, "built without Fortran");
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const core::Finished finished =
      core::run_process({fs::path(SEMTUNE_PROGRAM).replace_filename("fortran_kernel"),
                         SOURCE_DIR "/examples/kernel/blur.json"});
  INFO(finished.output << finished.errors);
  CHECK(finished.output.starts_with("301 302 1 f32*\n{\"name\":\"blur\""));
}

TEST_CASE("A Fortran program with its own operator and basis is recorded, tuned offline and loaded",
          "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_FORTRAN, "built without Fortran");
  Sandbox box;
  if (GENERATE(false, true)) NEEDS_STAND_IN(box, "gfx90a");
  const std::string program = "example_own_operator_fortran";
  box.set("SEMTUNE_EFFORT", "quick");
  box.set("SEMTUNE_MODE", "no-tune");
  box.set("SEMTUNE_RECORD", box.path("requests"));
  CHECK_THAT(run_built(program).output, CONTAINS("energy 4.0000000000"));
  box.set("SEMTUNE_RECORD", "");
  box.set("SEMTUNE_MODE", "load-only");
  CHECK_THAT(run_built(program).output, CONTAINS("is not stored"));

  CHECK(rows_of({"tune", "--requests", box.path("requests"), "--mode", "auto"}).at(0)["source"] ==
        "tuned");
  box.set("SEMTUNE_CXX", "/nonexistent");
  box.set("SEMTUNE_HIPRTC_LIBRARY", "/nonexistent");
  const std::string output = run_built(program).output;
  CHECK_THAT(output, CONTAINS("energy 4.0000000000"));
  CHECK_THAT(output, CONTAINS(R"("source":"cache","compiled":0)"));
}

}  // namespace semtune::test
