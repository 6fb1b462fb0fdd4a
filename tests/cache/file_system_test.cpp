// The cache among other processes, and on file systems that fail.
#include <future>

#include "cache/advisory_lock.hpp"
#include "cache/store.hpp"
#include "kinds/element/geometry.hpp"
#include "support/file_faults.hpp"
#include "support/host.hpp"

namespace semtune::test {
namespace {

Words tuning(Words more = {}) {
  more.insert(more.begin(), {"tune", "--operator", "scal", "--elements", "1", "--effort", "quick"});
  return more;
}

std::map<fs::path, std::string> entries_in(const fs::path& cache) {
  std::map<fs::path, std::string> entries;
  for (const fs::path& file : files_in(cache, ".json")) entries[file] = read_file(file);
  return entries;
}

void check_sound() {
  const core::Finished checked = run_semtune({"cache", "check"});
  INFO(checked.output);
  CHECK(checked.exit_status == 0);
}

}  // namespace

TEST_CASE("A hit opens two files and writes none, among ten thousand entries too") {
  Sandbox box;
  const fs::path entry = rows_of(tuning())[0]["entry"].get<std::string>();
  const auto hit = [&] {
    return with_file_faults(box, "", [] { CHECK(rows_of(tuning())[0]["source"] == "cache"); });
  };
  const Words alone = hit();
  CHECK(std::ranges::count(alone, "0 stat") + 4 == std::ssize(alone));
  CHECK(std::ranges::count(alone, "0 open") == 4);  // two look for entries of higher effort
  for (int n = 0; n < 10000; ++n)
    fs::create_hard_link(entry, entry.parent_path() / fmt::format("scal-f64-lx0-{}.json", n));
  CHECK(hit() == alone);
}

TEST_CASE("A file is written, synced, and only then renamed") {
  Sandbox box;
  const std::string calls =
      core::join(with_file_faults(box, "", [] { rows_of(tuning({"--mode", "no-tune"})); }));
  const std::string whole = "0 open, 0 write, 0 fsync, 0 rename";
  CHECK(calls.find(whole) < calls.rfind(whole));
}

TEST_CASE("Tuning goes on where files stay hidden, nothing can be written, or nothing locked") {
  Sandbox box;
  const std::string fault = GENERATE("hidden", "read-only", "no-locks");
  with_file_faults(box, fault, [&] {
    const core::Finished finished = run_semtune(tuning({"--precision", "all"}));
    CHECK(finished.exit_status == (fault == "read-only" ? 1 : 0));
    CHECK_THAT(finished.output, CONTAINS("tuned"));
    const Words lines = core::split(finished.errors, '\n');
    const auto warnings = std::ranges::count_if(
        lines, [](const std::string& line) { return line.starts_with("semtune: warning"); });
    CHECK(warnings == (fault == "read-only" ? 1 : 0));
  });
}

TEST_CASE("A full disk, or a kill in the middle of a write, loses no entry") {
  Sandbox box;
  rows_of(tuning());
  const auto before = entries_in(box.cache());
  const std::string fault = GENERATE("full", "killed");
  with_file_faults(box, fault, [&] {
    for (const char* precision : {"f64", "f32"}) {
      const core::Finished finished =
          run_semtune(tuning({"--mode", "retune", "--precision", precision}));
      CHECK(finished.exit_status == 1);
      CHECK_THAT(finished.errors, CONTAINS(fault == "full" ? "No space left" : "signal 9"));
    }
  });
  CHECK(entries_in(box.cache()) == before);
  CHECK(files_in(box.cache(), ".tmp").empty() == (fault == "full"));
  check_sound();
  CHECK(rows_of(tuning({"--precision", "f32"}))[0]["source"] == "tuned");
}

TEST_CASE("60 kills at random moments lose no entry, and leave nothing in the way", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  fs::create_directory(box.path("tmp"));
  box.set("TMPDIR", box.path("tmp"));
  rows_of(tuning({"--precision", "f32"}));
  const auto earlier = entries_in(box.cache());
  rows_of(tuning());
  core::Random random(1);
  double longest = 1;
  for (int kills = 0; kills < 60;) {
    // With a binary gone there is compiling to interrupt too.
    const fs::path binary = files_in(box.cache(), ".bin").at(0);
    const core::Deadline clock;
    Words command{"timeout", "--signal=KILL", fmt::format("{:.4f}", random.between(0.001, longest)),
                  SEMTUNE_PROGRAM};
    std::ranges::copy(tuning({"--mode", "retune"}), std::back_inserter(command));
    if (kills % 10 == 0) fs::remove(binary);
    const bool finished = core::run_process(command).exit_status == 0;
    longest = finished ? 1.2 * clock.seconds_spent() : 1.02 * longest;
    kills += finished ? 0 : 1;
    check_sound();
    REQUIRE(entries_in(box.cache()).size() == 2);
  }
  CHECK(read_file(earlier.begin()->first) == earlier.begin()->second);
  const core::Finished last = run_semtune(tuning({"--mode", "retune", "--log", "info"}));
  CHECK(last.exit_status == 0);
  CHECK_THAT(last.errors, !CONTAINS("warning") && !CONTAINS("waiting"));
}

TEST_CASE("32 processes on one cold cache all succeed, and one does the work", "[unsanitized]") {
  Sandbox box;
  const bool locks = GENERATE(true, false);
  std::vector<std::future<core::Finished>> runs(32);
  with_file_faults(box, locks ? "" : "no-locks", [&] {
    for (auto& run : runs)
      run = std::async(std::launch::async, run_semtune, tuning({"--json", "--memory-limit", "1M"}));
    for (const auto& run : runs) run.wait();
  });
  int tuned = 0;
  for (auto& run : runs) {
    const core::Finished finished = run.get();
    REQUIRE(finished.exit_status == 0);
    tuned += core::parse_json(finished.output)[0]["source"] == "tuned" ? 1 : 0;
  }
  if (locks) CHECK(tuned == 1);
  CHECK(entries_in(box.cache()).size() == 1);
  CHECK(files_in(box.cache(), ".lock").empty());
  check_sound();
}

TEST_CASE("A process waits for another's work and for its timing, but not for good",
          "[unsanitized]") {
  Sandbox box;
  const fs::path entry = rows_of(tuning())[0]["entry"].get<std::string>();
  const std::string subject = GENERATE(true, false) ? fs::relative(entry, box.cache()).string()
                                                    : core::host_name() + ", cpu, ";
  const core::AdvisoryLock stuck(box.cache(), subject, core::Deadline(), core::Log());
  const Plan plan = tune_or_load(0, Options()
                                        .op("scal")
                                        .elements(1)
                                        .effort(Effort::quick)
                                        .mode(Mode::retune)
                                        .log(LogLevel::info)
                                        .set("time_limit", "6s"));
  CHECK(json_of(plan)["source"] == "tuned");
  CHECK(std::ranges::count(box.messages(), "waiting for another process") == 1);
}

TEST_CASE("Processes that wait for an entry go on once it is there, without the lock") {
  Sandbox box;
  const fs::path entry = rows_of(tuning())[0]["entry"].get<std::string>();
  std::pair<fs::path, fs::path> move{box.path("set aside"), entry};
  fs::rename(entry, move.first);
  const core::AdvisoryLock held(box.cache(), fs::relative(entry, box.cache()), core::Deadline(),
                                core::Log());
  // The entry appears as the wait begins. Without it the wait would last half of the time limit.
  semtune_set_log_callback(
      [](semtune_log_level /*level*/, const char* message, void* paths) {
        const auto& [from, to] = *static_cast<std::pair<fs::path, fs::path>*>(paths);
        if (std::string_view(message).starts_with("waiting")) fs::rename(from, to);
      },
      &move);
  const Json plan = json_of(tune_or_load(0, Options()
                                                .op("scal")
                                                .elements(1)
                                                .effort(Effort::quick)
                                                .log(LogLevel::info)
                                                .set("time_limit", "100s")));
  CHECK(plan["source"] == "cache");
  CHECK(plan["call_ms"] < 50e3);
}

TEST_CASE("A temporary folder is private, and has a name of its own") {
  const core::TemporaryFolder one;
  const core::TemporaryFolder other;
  CHECK(one.path() != other.path());
  CHECK(fs::status(one.path()).permissions() == fs::perms::owner_all);
}

TEST_CASE("A site cache serves after the user's own, and is never written") {
  Sandbox box;
  rows_of(tuning());
  box.set("SEMTUNE_CACHE_DIR", box.path("own"));
  box.set("SEMTUNE_CACHE_PATH",
          fmt::format("{}::{}", box.path("absent").string(), box.cache().string()));
  const Words operations = with_file_faults(box, "", [&] {
    CHECK(rows_of(tuning())[0]["source"] == "cache");
    CHECK_FALSE(fs::exists(box.path("own")));
    const Json retuned = rows_of(tuning({"--mode", "retune"}))[0];
    CHECK(retuned["compiled"] == 0);
    CHECK(rows_of(tuning())[0]["entry"] == retuned["entry"]);
    CHECK_THAT(retuned["entry"].get<std::string>(), CONTAINS("/own/"));
  });
  CHECK_THAT(core::join(operations),
             !CONTAINS("write") && !CONTAINS("mkdir") && !CONTAINS("flock"));
}

}  // namespace semtune::test
