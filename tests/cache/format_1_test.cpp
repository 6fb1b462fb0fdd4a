// What the first release wrote.
#include "cache/store.hpp"
#include "support/sandbox.hpp"
#include "tuner/export.hpp"

namespace semtune::test {
namespace {

constexpr const char* format_1 = SOURCE_DIR "/tests/cache/fixtures/format-1";

void check_is_whole_in(const fs::path& cache) {
  for (const char* extension : {".json", ".bin"}) {
    for (const fs::path& file : files_in(fs::path(format_1) / "v1", extension)) {
      CHECK((read_file(cache / fs::relative(file, format_1)) == read_file(file)));
    }
  }
}

}  // namespace

TEST_CASE("A cache of format 1 is listed whole") {
  Sandbox box;
  fs::copy(format_1, box.cache(), fs::copy_options::recursive);
  const Json rows = rows_of({"show"});
  REQUIRE(rows.size() == files_in(format_1, ".json").size());
  REQUIRE(rows.size() >= 4);
  for (const Json& row : rows) {
    const auto file = nlohmann::json::parse(read_file(row["entry"].get<std::string>()));
    nlohmann::json due = file["key"];
    due.update({{"strategy", file["strategy"]}, {"candidates", file["candidates"]}, {"format", 1}});
    if (!file["timing"].is_null()) due.update(file["timing"]);
    if (due["pin"].get<std::string>().empty()) due["pin"] = nullptr;
    for (const auto& [name, value] : due.items()) CHECK(nlohmann::json(row.at(name)) == value);
    for (const Json& candidate : row["candidates"])
      CHECK_NOTHROW(Options().strategy(candidate["strategy"]));
  }
  CHECK(rows_of({"cache", "check"}).empty());
  CHECK_THAT(run_semtune({"report"}).output, CONTAINS("format 1") && CONTAINS("H100"));
  CHECK_THAT(run_semtune({"tune", "--lx", "2", "--mode", "load-only"}).errors,
             CONTAINS("the format is 1") && CONTAINS("tune again"));
}

TEST_CASE("A cache of format 1 survives tune, merge and prune, and goes only with --stale") {
  Sandbox box;
  fs::copy(format_1, box.path("old"), fs::copy_options::recursive);
  rows_of({"cache", "merge", box.path("old")});
  check_is_whole_in(box.cache());
  const Json tuned = rows_of({"tune", "--operator", "dot", "--precision", "f32", "--elements", "1",
                              "--mode", "retune"})
                         .at(0);
  CHECK_THAT(tuned["entry"].get<std::string>(), CONTAINS("/v2/"));
  rows_of({"cache", "prune"});
  check_is_whole_in(box.cache());

  rows_of({"cache", "prune", "--stale"});
  CHECK(files_in(box.cache(), ".json") == std::vector<fs::path>{tuned["entry"].get<std::string>()});
  CHECK(files_in(box.cache() / "v1", ".bin").empty());
}

TEST_CASE("An exported plan of either format is read, and one of format 1 says how to replace it") {
  const Sandbox box;
  for (const int format : {1, 2}) {
    const std::string bytes =
        read_file(fmt::format("{}/tests/cache/fixtures/format-{}/scal.plan", SOURCE_DIR, format));
    const core::Decision decision = core::parse_exported(bytes);
    CHECK(decision.entry.format == format);
    CHECK(decision.entry.strategy == "stream,block=256,exact");
    if (format > 1) continue;
    check_fails(SEMTUNE_BAD_ARGUMENT, "tune scal again with the pin 'stream,block=256,exact'",
                [&] { import_plan(bytes); });
  }
}

}  // namespace semtune::test
