// What is printed, recorded or checked leads to a hit, and a miss says why.
#include <numeric>

#include "cache/entry.hpp"
#include "support/file_faults.hpp"
#include "support/small_tuning.hpp"

namespace semtune::test {
namespace {

Options scaling_by(const std::string& factor, double most = 1) {
  return Options()
      .op(Operator("scaled", "inline void pointwise(real& y, real x) { y = " + factor + " * x; }",
                   SEMTUNE_VECTOR)
              .output("y", Terms::direct)
              .per_point("x")
              .range("x", 0, most))
      .elements(1)
      .effort(Effort::quick)
      .strategy("stream,exact");
}

void record_only(int lx, Options options, const fs::path& folder) {
  check_fails(SEMTUNE_CACHE_MISS, "is not stored",
              [&] { tune_or_load(lx, options.record(folder).mode(Mode::load_only)); });
}

}  // namespace

TEST_CASE("A stored winner serves its own exact pin, and no other") {
  Sandbox box;
  const std::string winner = rows_of(small_tuning::command())[0]["strategy"];
  box.set("SEMTUNE_CXX", "/missing");
  const Plan plan = tune_or_load(3, Options().strategy(winner).mode(Mode::load_only));
  CHECK(plan.strategy() == winner);
  CHECK(small_tuning::computes_right_values(import_plan(plan.exported())));
  CHECK(rows_of({"tune", "--lx", "3", "--strategy", winner})[0]["source"] == "pinned");
  check_fails(SEMTUNE_CACHE_MISS, "the winner is not the pinned strategy", [] {
    tune_or_load(3, Options().strategy("simd,width=1,exact").mode(Mode::load_only));
  });
}

TEST_CASE("A request that is recorded under a short run's variables serves a run without them") {
  Sandbox box;
  const auto [variable, value] =
      GENERATE(std::pair("SEMTUNE_EFFORT", "quick"), std::pair("SEMTUNE_REPRODUCIBLE", "on"),
               std::pair("SEMTUNE_STRATEGY", "stream,exact"));
  const Options options = Options().op("scal").elements(1).mode(Mode::load_only);
  box.set("SEMTUNE_MEMORY_LIMIT", "1M");
  box.set(variable, value);
  record_only(0, options, box.path("requests"));
  box.set(variable, "");
  rows_of({"tune", "--requests", box.path("requests")});
  CHECK_NOTHROW(tune_or_load(0, options));
  box.set(variable, value);
  CHECK_NOTHROW(tune_or_load(0, options));
}

TEST_CASE("A numbering gives the size class to operators that do not read through it") {
  const Sandbox box;
  std::vector<std::int64_t> ids(std::size_t{512} * 256);
  std::iota(ids.begin(), ids.end(), 1);
  const Options options = Options().numbering(Numbering(8, 256, ids));
  record_only(8, options, box.path("requests"));
  record_only(0, Options(options).op("dot"), box.path("requests"));
  const std::vector<fs::path> files = files_in(box.path("requests"), ".json");
  CHECK(files.size() == 2);
  for (const fs::path& file : files) CHECK_THAT(file.filename().string(), CONTAINS("-s17-"));
}

TEST_CASE("A miss after an edit says what was edited") {
  const Sandbox box;
  tune_or_load(0, scaling_by("2"));
  const auto miss = [](Options options) -> std::string {
    semtune_plan* plan = nullptr;
    REQUIRE(semtune_tune_or_load(0, options.mode(Mode::load_only).get(), &plan) ==
            SEMTUNE_CACHE_MISS);
    return semtune_last_error();
  };
  CHECK_THAT(miss(scaling_by("3")), CONTAINS("source is different") && !CONTAINS("hash"));
  CHECK_THAT(miss(scaling_by("2", 5)), CONTAINS("ranges or tolerance") && !CONTAINS("hash"));
  CHECK_THAT(miss(scaling_by("2").strategy("")), CONTAINS("nothing was timed"));
}

TEST_CASE("A check of many requests reads each entry of the cache once") {
  Sandbox box;
  const fs::path file = json_of(tune_or_load(0, scaling_by("2")))["entry"].get<std::string>();
  core::Entry entry = core::parse_entry(read_file(file));
  constexpr int entries = 100;
  for (entry.key.runtime_version = 1; entry.key.runtime_version < entries;
       ++entry.key.runtime_version)
    write_file(box.cache() / core::entry_path(entry.key, entry.effort()), core::entry_text(entry));
  for (int n = 3; n < 13; ++n) record_only(0, scaling_by(std::to_string(n)), box.path("requests"));
  const Words operations = with_file_faults(box, "", [&] {
    CHECK_THAT(
        run_semtune({"tune", "--mode", "load-only", "--requests", box.path("requests")}).errors,
        CONTAINS("in the nearest entry the operator's source"));
  });
  CHECK(std::ranges::count(operations, "0 open") < 2 * entries);
}

}  // namespace semtune::test
