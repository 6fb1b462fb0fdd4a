// What may be stored and served, when compilers and machines misbehave.
#include <future>

#include "support/small_tuning.hpp"

namespace semtune::test {
namespace {

using namespace small_tuning;

void remove_binaries(const fs::path& cache) {
  for (const fs::path& file : files_in(cache, ".bin")) fs::remove(file);
}

}  // namespace

TEST_CASE("A rebuilt winner that fails verification is not served by the next run") {
  Sandbox box;
  box.use_compiler_script("");
  rows_of(command());
  remove_binaries(box.cache());
  box.use_compiler_script(miscompile);
  for (int run = 0; run < 2; ++run) CHECK(run_semtune(command()).exit_status == 1);
  box.use_compiler_script("");
  CHECK(computes_right_values(tune_or_load(3, options())));
}

TEST_CASE("An entry vouches only for the code that passed, and not for its name") {
  Sandbox box;
  box.use_compiler_script("");
  const Json tuned = rows_of(command()).at(0);
  remove_binaries(box.cache());
  box.use_compiler_script(miscompile);
  rows_of({"compile", "--arch", tuned["arch"], "--lx", "3", "--strategy", pin});
  box.set("SEMTUNE_CXX", "/missing");
  check_fails(SEMTUNE_VERIFY_FAILED, "is off by", [] { tune_or_load(3, options()); });
}

TEST_CASE("A compile that dies of circumstances makes the result provisional") {
  Sandbox box;
  box.use_compiler_script(
      if_source_has("KNOB_PREFETCH 1",
                    GENERATE(as<std::string>{}, "kill -9 $$", "kill -TERM $$", "kill -SEGV $$",
                             "echo 'cc1plus: No space left on device' >&2; exit 1",
                             "echo 'c++: vfork: Resource temporarily unavailable' >&2; exit 1")));
  const Plan plan = tune_or_load(3, options());
  CHECK(computes_right_values(plan));
  CHECK(json_of(plan)["provisional"] == true);
  CHECK(json_of(import_plan(plan.exported()))["provisional"] == true);
  CHECK_THAT(core::join(box.messages()), CONTAINS("1 of 2 candidates failed"));
  CHECK(files_in(box.cache(), ".json").empty());

  box.use_compiler_script("");
  const Json kept = json_of(tune_or_load(3, options()));
  CHECK(kept["source"] == "cache");
  CHECK(kept["provisional"] == true);
  const Json again = rows_of(command()).at(0);
  CHECK(again["compiled"] > 0);
  CHECK_FALSE(again.contains("provisional"));
}

TEST_CASE("A candidate that crashes the compiler twice is given up, and the result is stored") {
  Sandbox box;
  box.use_compiler_script(if_source_has("KNOB_PREFETCH 1", "kill -SEGV $$"));
  CHECK(run_semtune(command()).exit_status == 1);
  CHECK(rows_of(command()).at(0)["source"] == "tuned");
}

TEST_CASE("A race that is noisy, or short of time, is not stored") {
  Sandbox box;
  const Plan noisy = tune_or_load(3, options().set("noise_limit", "0.00001%"));
  CHECK(json_of(noisy)["provisional"] == true);
  CHECK_THAT(core::join(box.messages()), CONTAINS("the timing noise is"));
  const Plan kept = tune_or_load(3, options().set("noise_limit", "0.00001%"));
  CHECK(json_of(kept)["source"] == "cache");
  CHECK(kept.exported() == noisy.exported());

  // The binaries are there by now, so only the race lacks time. A slow machine may not reach it.
  const Json hurried = json_of(tune_or_load(3, options().set("time_limit", "100ms")));
  CHECK((hurried.contains("provisional") || !hurried.contains("time_us")));
  for (const Json& entry : rows_of({"show"})) CHECK(entry["timing"].is_null());

  box.set("SEMTUNE_NOISE_LIMIT", "");
  CHECK(settings_of({}).noise_limit == 0.2);
}

TEST_CASE("After retune, the user's own entry beats a site's entry of higher effort") {
  Sandbox box;
  rows_of(command({"--cache-dir", box.path("site")}));
  box.set("SEMTUNE_CACHE_PATH", box.path("site"));
  box.set("SEMTUNE_EFFORT", "quick");
  CHECK(json_of(tune_or_load(3, options()))["effort"] == "normal");
  const Json own = json_of(tune_or_load(3, options().mode(Mode::retune)))["entry"];
  CHECK(json_of(tune_or_load(3, options()))["entry"] == own);
  CHECK(rows_of(command()).at(0)["entry"] == own);
}

TEST_CASE("A ceiling that does not compile costs only the ceiling") {
  Sandbox box;
  box.use_compiler_script(if_source_has("common/ceiling.h", "exit 1"));
  CHECK(computes_right_values(tune_or_load(3, options())));
  CHECK_THAT(core::join(box.messages()), CONTAINS("the ceiling is not measured"));
  CHECK_THAT(run_semtune({"report"}).output, CONTAINS("no ceiling measured"));
}

TEST_CASE("A stored winner that no longer compiles gives way to a new tuning") {
  Sandbox box;
  const Json first = rows_of(command()).at(0);
  const bool prefetches =
      first["strategy"].get<std::string>().find("prefetch=1") != std::string::npos;
  remove_binaries(box.cache());
  box.use_compiler_script(if_source_has(fmt::format("KNOB_PREFETCH {:d}", prefetches), "exit 1"));
  const Plan plan = tune_or_load(3, options());
  CHECK(first["strategy"] != plan.strategy());
  CHECK_THAT(core::join(box.messages()), CONTAINS("ignoring"));
  CHECK(rows_of(command()).at(0)["source"] == "cache");
}

TEST_CASE("With tuning off, a default that does not compile gives way to another kernel") {
  Sandbox box;
  box.use_compiler_script(if_source_has("KNOB_PREFETCH 0", "exit 1"));
  CHECK(computes_right_values(tune_or_load(3, options().mode(Mode::no_tune))));
  CHECK_THAT(core::join(box.messages()), CONTAINS("in place of the default"));
}

TEST_CASE("An entry is stored with its binary, though a prune ran during the tuning") {
  Sandbox box;
  int prunes = 0;
  // The report of a wrong candidate comes after all are compiled, and before one is stored.
  box.use_compiler_script(if_source_has("KNOB_PREFETCH 1", miscompile));
  semtune_set_log_callback(
      [](semtune_log_level /*level*/, const char* /*message*/, void* prunes) {
        *static_cast<int*>(prunes) += run_semtune({"cache", "prune"}).exit_status == 0 ? 1 : 0;
      },
      &prunes);
  tune_or_load(3, options());
  REQUIRE(prunes > 0);
  box.set("SEMTUNE_CXX", "/missing");
  CHECK(rows_of(command({"--mode", "load-only"})).at(0)["source"] == "cache");
}

TEST_CASE("A kernel that spills heavily is dropped without being run") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_EDIT",
          "families/1d.h|const Offset first|/* SPILL_HEAVILY */ __builtin_trap(); const Offset "
          "first");
  const Json tuned = rows_of({"tune", "--lx", "4", "--elements", "1", "--effort", "quick"}).at(0);
  const Json candidates = entry_of(tuned)["candidates"];
  int spilling = 0;
  for (const Json& candidate : candidates) {
    const bool spills = candidate["outcome"] == "spills";
    CHECK(spills == candidate["strategy"].get<std::string>().starts_with("1d"));
    spilling += spills ? 1 : 0;
  }
  CHECK(spilling > 0);
}

TEST_CASE("Threads take turns, whether they tune or only build", "[threads]") {
  Sandbox box;
  box.use_compiler_script(R"sh(
    case $source in *'SEMTUNE_NODES_1D 2'*) own=2 other=3 ;; *) own=3 other=2 ;; esac
    touch "$box/$own.$$.running" "$box/$own.started"
    sleep 0.3
    ! ls "$box/$other".*.running || touch "$box/overlapped"
    rm "$box/$own.$$.running")sh");
  auto tuning = std::async(std::launch::async, [] { return tune_or_load(3, options()); });
  tune_or_load(2, Options().mode(Mode::no_tune));
  tuning.get();
  CHECK(files_in(box.path(""), ".started").size() == 2);
  CHECK_FALSE(fs::exists(box.path("overlapped")));
}

}  // namespace semtune::test
