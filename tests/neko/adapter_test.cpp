#include <csignal>

#include "neko/run_driver.hpp"

namespace semtune::test {
namespace {

void check_every_entry(Sandbox& box) {
  box.set("SEMTUNE_MODE", "no-tune");
  for (const char* precision : {"f64", "f32"}) {
    const core::Finished finished = call_as_neko({precision, "4", "all", "gll", "gauss", "gll"});
    INFO(finished.errors);
    CHECK(finished.exit_status == 0);
    CHECK(core::split(finished.output, '\n').size() == 27);
  }
  const Json stored = rows_of({"show"});
  CHECK(stored.size() == 36);
  for (const Json& entry : stored) CHECK(entry["basis"] != "own");
  CHECK(call_as_neko({"f64", "5", "opgrad", "gll", "own"}).exit_status == 0);
}

std::string log_with(Sandbox& box, const Named& variables, const std::string& lx = "4") {
  for (const auto& [name, value] : variables) box.set(name, value);
  std::string log = call_as_neko({"f64", lx, "dudxyz", "gll"}).errors;
  for (const auto& [name, value] : variables) box.set(name, "");
  return log;
}

}  // namespace

TEST_CASE("Every entry of the Neko adapter gives the right values (stand-in)") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  check_every_entry(box);
}

TEST_CASE("Every entry of the Neko adapter gives the right values (GPU)", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  check_every_entry(box);
}

TEST_CASE("The adapter finds what the offline job stored") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_EFFORT", "quick");
  box.set("SEMTUNE_LOG", "info");
  rows_of({"tune", "--operator", "dudxyz", "--lx", "4", "--elements", "100"});
  CHECK_THAT(log_with(box, {{"SEMTUNE_MODE", "load-only"}}), CONTAINS("(cache)"));
  CHECK_THAT(log_with(box, {{"NEKO_EB_TUNE", "0"}}), CONTAINS("(tuned)"));
  for (const Json& entry : rows_of({"show"})) {
    for (const Json& candidate : entry["pin"].is_null() ? Json::array() : entry["candidates"]) {
      CHECK_THAT(candidate["strategy"].get<std::string>(), CONTAINS("eb=1,") || !CONTAINS("eb="));
    }
  }
}

TEST_CASE("The adapter honours Neko's variables, and SEMTUNE_STRATEGY beats them") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_MODE", "no-tune");
  box.set("SEMTUNE_LOG", "info");
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "KSTEP"}, {"NEKO_EB", "2"}}),
             CONTAINS("kstep,eb=32,exact"));
  CHECK_THAT(log_with(box, {{"NEKO_EB", "1"}}, "6"), CONTAINS("kstep,eb=7,exact"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "1D"}, {"NEKO_CHUNKS", "3"}, {"NEKO_EB", "1"}}),
             CONTAINS("1d,chunk=128,exact"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "MFMA"}}), CONTAINS("matrix,"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "MFMA"}}, "2"),
             CONTAINS("variables aside") && CONTAINS("(default)"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "1D"}, {"SEMTUNE_STRATEGY", "pencil"}}),
             CONTAINS("pencil,eb=1,exact"));
  CHECK_THAT(log_with(box, {{"NEKO_EB", "3"}}),
             CONTAINS("NEKO_EB is '3', but must be from 0 to 2"));
  CHECK_THAT(log_with(box, {{"NEKO_AUTOTUNE", "fast"}}), CONTAINS("1D, KSTEP, MFMA or DMMA"));
}

TEST_CASE("The adapter takes host pointers, and waits only for a matrix that is new") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_MODE", "no-tune");
  box.set("NEKO_DRIVER_ON_HOST", "1");
  const core::Finished finished = call_as_neko({"f64", "4", "opgrad", "gll", "gauss", "gll"});
  INFO(finished.errors);
  CHECK(finished.exit_status == 0);
}

TEST_CASE("The adapter says that it is in use, and warns if it was loaded in vain") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_MODE", "no-tune");
  box.set("SEMTUNE_LOG", "info");
  const std::string precision = GENERATE("f64", "f32");
  CHECK_THAT(call_as_neko({precision, "4", "dudxyz", "gll"}).errors,
             CONTAINS("the Neko adapter (" + precision + ") is in use") && !CONTAINS("never"));
  CHECK_THAT(call_as_neko({precision, "4", "none", "gll"}).errors,
             CONTAINS("loaded but never called") && CONTAINS("LIBS"));
}

TEST_CASE("On an error the adapter says why, and aborts") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const core::Finished finished = call_as_neko({"f64", "4", "ax_helm", "mixed"});
  CHECK(finished.signal == SIGABRT);
  CHECK_THAT(finished.errors,
             CONTAINS("Neko's ax_helm at lx 4: the derivative matrices are not one"));
}

}  // namespace semtune::test
