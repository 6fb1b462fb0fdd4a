// Random sequences of use and misuse on one cache.
#include <random>

#include "device/device.hpp"
#include "support/small_tuning.hpp"

namespace semtune::test {
namespace {

using namespace small_tuning;

// One cache, a colleague's that is merged into it, and a compiler whose health changes.
class RandomUse {
 public:
  explicit RandomUse(unsigned seed) : random_(seed) {
    change_compiler("");
    const fs::path folder =
        fs::path(rows_of(command()).at(0)["entry"].get<std::string>()).parent_path();
    for (const fs::path& file :
         {folder / "notes.json", folder / "restart.tmp", folder / "bin/field0.bin",
          box_.cache() / "v1/run3/params.json", box_.cache() / "v1/run3/bin/0123456789abcdef.bin",
          box_.cache() / "locks/mine.lock"}) {
      write_file(file, file);
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(48));
      foreign_files_.push_back(file);
    }
  }

  // Returns the step's name.
  std::string take_step() {
    const std::vector<std::pair<std::string, std::function<void()>>> steps{
        {"tune", [] { run_semtune(command()); }},
        {"retune", [] { run_semtune(command({"--mode", "retune"})); }},
        {"prune", [] { run_semtune({"cache", "prune", "--stale"}); }},
        {"merge", [&] { merge_colleagues_work(); }},
        {"delete a binary", [&] { delete_binary(); }},
        {"delete a binary", [&] { delete_binary(); }},
        {"kill compiles", [&] { change_compiler(for_some_kernels("kill -9 $$")); }},
        {"miscompile", [&] { change_compiler(for_some_kernels(miscompile)); }},
        {"mend the compiler", [&] { change_compiler(""); }},
        {"change the compiler", [&] {
           ++version_;
           change_compiler(fault_);
         }}};
    const auto& [name, step] = steps[pick(steps.size())];
    step();
    return name;
  }

  // Returns whether there was a plan.
  bool check_plan() {
    Options asked =
        options().mode(std::array{Mode::automatic, Mode::load_only, Mode::no_tune}.at(pick(3)));
    // The library remembers a plan per list of caches, so a new list is like a new process.
    if (pick(4) > 0) asked.cache_path(box_.path(std::to_string(++processes_)));
    try {
      const Plan plan = tune_or_load(3, asked);
      REQUIRE(computes_right_values(plan));
      return true;
    } catch (const Error& error) {
      INFO(error.what());
      REQUIRE((!fault_.empty() || error.status() == SEMTUNE_CACHE_MISS));
      return false;
    }
  }

  void check_foreign_files() const {
    for (const fs::path& file : foreign_files_) REQUIRE(read_file(file) == file);
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }

  std::string for_some_kernels(const std::string& commands) {
    return if_source_has(
        std::array{"KNOB_PREFETCH 0", "KNOB_PREFETCH 1", "KNOB_PREFETCH"}.at(pick(3)), commands);
  }

  void change_compiler(const std::string& fault) {
    fault_ = fault;
    box_.use_compiler_script(fault, std::to_string(version_));
  }

  void delete_binary() {
    std::vector<fs::path> binaries = files_in(box_.cache(), ".bin");
    std::erase_if(binaries, [&](const fs::path& file) {
      return std::ranges::count(foreign_files_, file) > 0;
    });
    if (!binaries.empty()) fs::remove(binaries[pick(binaries.size())]);
  }

  // A login node only compiles, so its binaries have never been verified.
  void merge_colleagues_work() {
    const fs::path other = box_.path("colleague");
    fs::remove_all(other);
    const std::string arch = core::open_device(core::Backend::cpu)->info().target.arch;
    run_semtune(pick(2) == 0 ? command({"--cache-dir", other})
                             : Words{"compile", "--arch", arch, "--lx", "3", "--strategy", pin,
                                     "--cache-dir", other});
    run_semtune({"cache", "merge", other});
  }

  Sandbox box_;
  std::mt19937 random_;
  std::vector<fs::path> foreign_files_;
  std::string fault_;  // the compiler script's commands
  int version_ = 1;
  int processes_ = 0;
};

}  // namespace

TEST_CASE("After any sequence of use and misuse, plans are right and foreign files untouched",
          "[unsanitized]") {
  const auto seeds = core::parse_integer(core::environment("SEMTUNE_TEST_SEEDS")).value_or(4);
  int plans = 0;
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    RandomUse use(seed);
    Words history;
    for (int step = 0; step < 30; ++step) {
      history.push_back(use.take_step());
      INFO("seed " << seed << ": " << core::join(history));
      plans += use.check_plan() ? 1 : 0;
      use.check_foreign_files();
    }
  }
  CHECK(plans > 15 * seeds);
}

}  // namespace semtune::test
