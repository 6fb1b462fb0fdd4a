#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

void check_has(const Json& row, const std::string& fields) {
  for (const std::string& field : core::split(fields, ' ')) {
    INFO(field << " in " << row.dump());
    CHECK(row.contains(field));
  }
}

}  // namespace

TEST_CASE("The commands print their documented fields") {
  Sandbox box;
  box.set("SEMTUNE_STRATEGY", "simd,evenodd=0,width=0");
  const Json tuned = rows_of({"tune", "--lx", "3,2-3", "--elements", "10"});
  REQUIRE(tuned.size() == 2);
  check_has(
      tuned[0],
      "operator precision lx backend arch wave_size strategy source compiled entry time_us noise");
  const Json bench = rows_of({"bench", "--lx", "2", "--points", "32768"})[0];
  check_has(bench, "operator precision lx elements strategy time_us bytes ceiling_us");
  CHECK(bench["bytes"] == 32768 * 9 * 8);
  const Json verified = rows_of({"verify", "--lx", "3"});
  check_has(verified[0], "operator precision lx strategy ok error output_hash");
  CHECK(verified.back()["entry"] == tuned[0]["entry"]);
  CHECK(rows_of({"show"}).size() == 2);
  CHECK(rows_of({"show", "--lx", "3"}).at(0)["strategy"] == tuned[0]["strategy"]);
  CHECK_THAT(run_semtune({"show", "--candidates"}).output, CONTAINS("winner"));
  CHECK_THAT(run_semtune({"info"}).output, CONTAINS("u h1 g11 g22 g33 g12 g13 g23"));
}

TEST_CASE("info and the plan give the type of every array") {
  const Sandbox box;
  CHECK_THAT(run_semtune({"info"}).output, CONTAINS(":double workspace:byte"));
  const Json plan =
      json_of(tune_or_load(0, Options().op("dot").precision(Precision::f32).mode(Mode::no_tune)));
  CHECK(plan["output_types"] == Json(Words{"double", "byte"}));
  CHECK(plan["input_types"] == Json(Words{"float", "float"}));
}

TEST_CASE("A pin for a user's own operator does not stop the command line") {
  Sandbox box;
  box.set("SEMTUNE_STRATEGY", "my_operator/4:simd,width=2");
  CHECK(rows_of({"tune", "--operator", "scal", "--mode", "no-tune"}).size() == 1);
}

TEST_CASE("Progress is plain lines in a log, and a bar on a terminal") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  box.set("TERM", "xterm");
  const core::Finished logged = run_semtune({"tune", "--lx", "2"});
  CHECK_THAT(logged.errors, CONTAINS("ax_helm f64 lx 2: compiling 1 kernel\n"));
  CHECK_THAT(logged.errors, !CONTAINS("\r"));
  CHECK_THAT(logged.output, !CONTAINS("compiling"));
  box.set("PROGRAM", SEMTUNE_PROGRAM);
  CHECK_THAT(core::run_process({"script", "-qec", "\"$PROGRAM\" tune --lx 3", "/dev/null"}).output,
             CONTAINS("[####################] 1/1"));
}

TEST_CASE("A file of results is replaced whole, or not at all") {
  const Sandbox box;
  rows_of({"tune", "--operator", "scal", "--mode", "no-tune"});
  const fs::path file = box.path("out/page.html");
  write_file(file, "older");
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(file, own);
  fs::create_symlink("out/page.html", box.path("link"));
  const core::Finished failed = core::run_process(
      {"prlimit", "--fsize=500", SEMTUNE_PROGRAM, "report", "--output", box.path("link")});
  CHECK(failed.exit_status == 1);
  CHECK_THAT(failed.errors, CONTAINS("File too large"));
  CHECK(read_file(file) == "older");
  CHECK(files_in(box.path("out"), ".tmp").empty());

  CHECK(run_semtune({"report", "--output", box.path("link")}).exit_status == 0);
  CHECK(read_file(file) == run_semtune({"report", "--output", "/dev/stdout"}).output);
  CHECK(fs::status(file).permissions() == own);
}

TEST_CASE("Bad usage exits with 2 before any work, and a failure with 1") {
  const Sandbox box;
  const auto exits = [](int status, const Words& arguments, const std::string& words) {
    const core::Finished finished = run_semtune(arguments);
    CHECK(finished.exit_status == status);
    CHECK_THAT(finished.errors, CONTAINS(words));
  };
  exits(2, {}, "subcommand");
  exits(2, {"tune", "--fast"}, "--fast");
  exits(2, {"tune", "--lx", "4,25"}, "from 2 to 24");
  exits(2, {"tune", "--lx", "8-4"}, "--lx takes");
  exits(2, {"tune", "--lx", ""}, "empty");
  exits(2, {"tune", "--precision", "f64,f16"}, "not one of f64, f32");
  exits(2, {"tune", "--operator", "ax"}, "the operators are");
  exits(2, {"tune", "--strategy", "ax:simd"}, "unknown operator 'ax'");
  exits(2, {"tune", "--strategy", "simd,eb=2"}, "no knob 'eb'");
  exits(2, {"bench", "--points", "0"}, "--points");
  exits(2, {"compile", "--arch", "mi250"}, "unknown target 'mi250'");
  exits(1, {"tune", "--mode", "load-only"}, "is not stored");
  exits(1, {"tune", "--strategy", "kstep"}, "only on a GPU");
  CHECK_FALSE(fs::exists(box.cache()));
}

}  // namespace semtune::test
