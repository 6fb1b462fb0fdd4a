// A kernel that has given one wrong value is never served, though it passes every later check.
#include "support/small_tuning.hpp"

namespace semtune::test {
namespace {

// The kernels that have this text are wrong once after each call of `spoil_next_load`, as one with
// a race would be. Their machine code is always the same.
void use_flaky_compiler(Sandbox& box, const std::string& text) {
  box.set("SPOILER", box.path("spoiler"));
  box.use_compiler_script(small_tuning::if_source_has(text, R"sh(source=$(
    echo 'extern "C" { char* getenv(const char*); int unlink(const char*); } static int factor;'
    echo '[[gnu::constructor]] static void spoil() { factor = unlink(getenv("SPOILER")) + 2; }'
    printf '%s\n' "$source" | sed 's/w\.t = h1/w.t = factor * h1/'))sh"));
}

void spoil_next_load(const Sandbox& box) { write_file(box.path("spoiler"), ""); }

constexpr const char* flaky_strategy = "simd,width=0,exact";

}  // namespace

TEST_CASE("A candidate that was wrong once is not tried again, by this run or a later one") {
  Sandbox box;
  use_flaky_compiler(box, "KNOB_PREFETCH 0");
  const Json arch = rows_of({"tune", "--operator", "scal", "--mode", "no-tune"})[0]["arch"];
  rows_of({"compile", "--arch", arch, "--lx", "3", "--strategy", flaky_strategy});
  spoil_next_load(box);
  const Words pinned{"tune", "--lx", "3", "--strategy", flaky_strategy};
  CHECK_THAT(run_semtune(pinned).errors, CONTAINS("passed verification") && CONTAINS("is off by"));

  rows_of({"cache", "prune", "--stale"});
  rows_of({"cache", "merge", box.cache(), "--cache-dir", box.path("merged")});
  box.set("SEMTUNE_CACHE_DIR", box.path("merged"));
  CHECK(run_semtune(pinned).exit_status == 1);
  CHECK_THAT(rows_of(small_tuning::command())[0]["strategy"], CONTAINS("prefetch=1"));
  CHECK(rows_of({"show"})[0]["candidates"][0]["outcome"] == "wrong");
}

TEST_CASE("A default that was wrong once does not come back as a candidate, even with no cache") {
  Sandbox box;
  use_flaky_compiler(box, "KNOB_PREFETCH 0");
  spoil_next_load(box);
  // The folder keeps what this process learns apart from the other tests.
  const Options options =
      small_tuning::options().mode(Mode::no_tune).cache_dir("none").cache_path(box.path("absent"));
  for (int call = 0; call < 2; ++call)
    CHECK_THAT(tune_or_load(3, options).strategy(), CONTAINS("prefetch=1"));
}

TEST_CASE("A site's winner that verify has found wrong is not served") {
  Sandbox box;
  use_flaky_compiler(box, "KNOB_PREFETCH 0");
  const auto run = [](const char* command, const char* option, const std::string& value) {
    return run_semtune({command, "--lx", "3", "--strategy", flaky_strategy, option, value});
  };
  REQUIRE(run("tune", "--cache-dir", box.path("site")).exit_status == 0);
  box.set("SEMTUNE_CACHE_PATH", box.path("site"));
  REQUIRE(run("tune", "--mode", "load-only").exit_status == 0);
  spoil_next_load(box);
  REQUIRE(run("verify", "--effort", "quick").exit_status == 1);
  CHECK_THAT(run("tune", "--mode", "load-only").errors, CONTAINS("in an earlier check"));
}

}  // namespace semtune::test
