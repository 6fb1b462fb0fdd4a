// The state of the calling process has no effect on the library, and is left as it was.
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <clocale>
#include <csignal>
#include <thread>

#include "support/deadline.hpp"
#include "support/small_tuning.hpp"

namespace semtune::test {
namespace {

Json load_anew(const Sandbox& box, int lx, Options options) {
  // The library remembers a plan per list of caches, so with a new list it reads the files.
  return json_of(tune_or_load(lx, options.cache_path(box.path("absent")).mode(Mode::load_only)));
}

bool becomes_true(const std::function<bool()>& condition) {
  const core::Deadline patience(30);
  while (!condition() && !patience.passed())
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return condition();
}

}  // namespace

TEST_CASE("A locale with a decimal comma changes nothing") {
  Sandbox box;
  const core::Finished made = core::run_process(
      {"env", "localedef", "-i", "de_DE", "-f", "ISO-8859-1", box.path("commas")});
  SKIP_UNLESS(made.exit_status == 0, "localedef cannot make a German locale");
  box.set("LOCPATH", box.path(""));
  REQUIRE(std::setlocale(LC_ALL, "commas") != nullptr);
  Options options = small_tuning::options().set("time_limit", "600.5s");
  const Plan plan = tune_or_load(3, options);
  CHECK(*std::localeconv()->decimal_point == ',');
  std::setlocale(LC_ALL, "C");
  CHECK(small_tuning::computes_right_values(plan));
  CHECK(load_anew(box, 3, options)["compiled"] == 0);
}

TEST_CASE("The caller's rounding, traps and flags change nothing, and stay as they were") {
  const Sandbox box;
  constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  Options options = Options().op("lambda2").strategy("simd,exact");
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_UPWARD);
  feenableexcept(traps);
  const int trapping = fegetexcept();  // Arm processors may have no traps.
  const Plan plan = tune_or_load(4, options);
  const std::array afterwards{std::fegetround(), fegetexcept(), std::fetestexcept(FE_ALL_EXCEPT)};
  std::fesetenv(FE_DFL_ENV);
  CHECK(afterwards == std::array{FE_UPWARD, trapping, 0});
  CHECK(load_anew(box, 4, options)["entry"] == json_of(plan)["entry"]);
}

TEST_CASE("The child of a fork can apply a plan that its parent has applied") {
  const Sandbox box;
  const Plan plan = tune_or_load(0, Options().op("scal").mode(Mode::no_tune));
  std::vector<double> x(1 << 20, 1.0);
  const double two = 2;
  const auto doubled = [&] {
    plan.apply(std::ssize(x), {x.data()}, {&two});
    return x.back();
  };
  REQUIRE(doubled() == 2);
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(static_cast<int>(doubled()));
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == W_EXITCODE(4, 0));
}

TEST_CASE("The library works in an exit handler") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  const core::Finished finished =
      core::run_process({fs::path(SEMTUNE_PROGRAM).replace_filename("call_at_exit")});
  CHECK(finished.exit_status == 0);
  const Words lines = core::split(finished.output, '\n');
  REQUIRE(lines.size() == 5);
  CHECK_THAT(lines[1], CONTAINS("from 2 to 24"));
  CHECK(lines == Words{"hello", lines[1], "a plan", lines[1], "a plan"});
  // By then the log function's data may be gone.
  CHECK_THAT(finished.errors, CONTAINS("semtune: warning: goodbye"));
}

TEST_CASE("A signal that the caller handles does not end the compilers") {
  Sandbox box;
  const pid_t group = getpgrp();
  setpgid(0, 0);
  const auto earlier = std::signal(SIGUSR1, [](int /*signal*/) {});
  box.use_compiler_script(fmt::format("kill -USR1 -{}; sleep 0.1", getpid()));
  const Json plan = json_of(tune_or_load(3, small_tuning::options()));
  std::signal(SIGUSR1, earlier);
  setpgid(0, group);
  CHECK(plan["compiled"] == 3);
  CHECK(box.messages().empty());
}

TEST_CASE("No compiler and no temporary folder outlives a job that is killed") {
  Sandbox box;
  fs::create_directory(box.path("tmp"));
  box.set("TMPDIR", box.path("tmp"));
  box.set("SIGNAL", GENERATE("TERM", "KILL"));
  box.use_compiler_script(
      R"sh(echo $$ > "$box/compiler.pid"; kill -$SIGNAL "$(cat "$box/job.pid")"; exec sleep 100)sh");
  core::run_process({"sh", "-c", R"sh(echo $$ > "$0"; exec "$@")sh", box.path("job.pid"),
                     SEMTUNE_PROGRAM, "tune", "--mode", "no-tune"});
  const fs::path process = fs::path("/proc") / core::trim(read_file(box.path("compiler.pid")));
  CHECK(becomes_true([&] { return !fs::exists(process) && fs::is_empty(box.path("tmp")); }));
}

TEST_CASE("What a preloaded library prints does not spoil a compile") {
  Sandbox box;
  const core::Finished built = core::run_process(
      {"cc", "-shared", "-fPIC", "-o", box.path("tracer.so"), "-xc", "-"},
      "long write(int, const void*, unsigned long);"
      "__attribute__((constructor)) static void greet(void) { write(1, \"tracer on \", 10); }");
  REQUIRE(built.exit_status == 0);
  box.set("SEMTUNE_CXX", "");
  box.set("LD_PRELOAD", box.path("tracer.so"));
  CHECK(run_semtune({"tune", "--operator", "scal", "--mode", "no-tune"}).exit_status == 0);
}

TEST_CASE("Compilers get all of the job's cores, and no variable that would change their code") {
  Sandbox box;
  const auto [variable, value] =
      GENERATE(std::pair("OMP_PROC_BIND", "true"), std::pair("OMP_PLACES", "threads"));
  box.set(variable, value);
  box.set("AMD_COMGR_DRIVER_OPTIONS_APPEND", "-ffast-math");
  box.use_compiler_script(R"sh(echo "$(nproc)$AMD_COMGR_DRIVER_OPTIONS_APPEND" > "$box/seen")sh");
  box.set("OMP_NUM_THREADS", "");  // nproc would print it.
  rows_of({"tune", "--operator", "scal", "--mode", "no-tune"});
  cpu_set_t cores;
  REQUIRE(sched_getaffinity(0, sizeof(cores), &cores) == 0);
  CHECK(core::trim(read_file(box.path("seen"))) == std::to_string(CPU_COUNT(&cores)));
}

}  // namespace semtune::test
