// A plan or an error, and a clean exit, whatever else the process is doing.
#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <future>
#include <numeric>

#include "support/memory_limits.hpp"
#include "support/small_tuning.hpp"

namespace semtune::test {
namespace {

Options untuned_scal() { return Options().op("scal").mode(Mode::no_tune); }

// Returns the child's status, which is 0 if the work ends and neither throws nor hangs.
int status_of_child(const std::function<void()>& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    for (const int signal : {SIGSEGV, SIGABRT}) std::signal(signal, SIG_DFL);
    alarm(60);
    try {
      work();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

void sleep_until(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

Options with_reference(semtune_reference reference, void* data) {
  Operator op("twice", "inline void pointwise(real& y, real x) { y = 2 * x; }", SEMTUNE_VECTOR);
  op.output("y", Terms::direct).per_point("x").reference(reference, data);
  return Options().op(op).mode(Mode::no_tune);
}

}  // namespace

TEST_CASE("A child that is forked while another thread tunes or logs gets its plan",
          "[unsanitized]") {
  Sandbox box;
  box.use_compiler_script(small_tuning::if_source_has(
      "SEMTUNE_NODES_1D 3",
      R"sh(touch "$box/held"; until [ -e "$box/free" ]; do sleep 0.02; done)sh"));
  static thread_local bool waits_in_log = false;
  semtune_set_log_callback(
      [](semtune_log_level /*level*/, const char* /*message*/, void* sandbox) {
        if (!waits_in_log) return;
        const Sandbox& box = *static_cast<Sandbox*>(sandbox);
        write_file(box.path("held"), "");
        sleep_until([&] { return fs::exists(box.path("free")); });
      },
      &box);
  box.set("SEMTUNE_LOG", "info");
  auto tuning = std::async(std::launch::async, [in_log = GENERATE(false, true)] {
    waits_in_log = in_log;
    return tune_or_load(3, Options().mode(Mode::no_tune));
  });
  sleep_until([&] { return fs::exists(box.path("held")); });
  CHECK(status_of_child([] { tune_or_load(0, untuned_scal()); }) == 0);
  write_file(box.path("free"), "");
  CHECK(small_tuning::computes_right_values(tuning.get()));
}

TEST_CASE("A reference may ask for plans, but not for its own without end", "[unsanitized]") {
  const Sandbox box;
  std::function<void()> inner;
  const Options options = with_reference(
      [](int /*lx*/, const double* /*derivative*/, const double* /*weights*/,
         double* const* outputs, const double* const* inputs, void* work) {
        if (const auto once = std::exchange(*static_cast<std::function<void()>*>(work), {})) once();
        outputs[0][0] = 2 * inputs[0][0];
      },
      &inner);
  const auto ask = [] { tune_or_load(0, untuned_scal()); };
  std::string refusal;
  const std::function<void()> ask_for_own = [&] {
    inner = ask_for_own;
    semtune_plan* plan = nullptr;
    if (semtune_tune_or_load(0, options.get(), &plan) != SEMTUNE_SUCCESS)
      refusal = semtune_last_error();
    inner = {};
  };
  const int way = GENERATE(0, 1, 2);
  inner = std::array<std::function<void()>, 3>{
      ask, [&] { std::async(std::launch::async, ask).get(); }, ask_for_own}[way];
  CHECK(status_of_child([&] {
          tune_or_load(0, options);
          if (inner || (refusal.find("calls deep") != std::string::npos) != (way == 2)) _exit(2);
        }) == 0);
}

TEST_CASE("A log or an interrupt function that asks for a plan gets an error", "[unsanitized]") {
  const Sandbox box;
  static std::set<std::string> refusals;
  static constexpr auto ask = [](void* /*data*/) {
    semtune_plan* plan = nullptr;
    semtune_tune_or_load(0, untuned_scal().log(LogLevel::info).get(), &plan);
    refusals.insert(semtune_last_error());
    return 0;
  };
  CHECK(status_of_child([] {
          semtune_set_log_callback(
              [](semtune_log_level /*level*/, const char* /*message*/, void* data) {
                ask(data);
                semtune_set_log_callback(nullptr, nullptr);
              },
              nullptr);
          Options options = untuned_scal().log(LogLevel::info);
          semtune_options_set_interrupt(options.get(), ask, nullptr);
          tune_or_load(0, options);
          if (refusals != std::set<std::string>{"a log function cannot ask for a plan",
                                                "an interrupt function cannot ask for a plan"})
            _exit(2);
        }) == 0);
}

TEST_CASE("A thread stays out of the GPU runtime while the process exits, unless it is waited for",
          "[unsanitized]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  static std::atomic<int> plans = 0;
  static bool waits_for_thread = false;
  waits_for_thread = GENERATE(false, true);
  const int status = status_of_child([] {
    // As the earliest, this handler runs after the library's and the runtime's.
    std::atexit([] {
      const int before = plans + 1;
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      if (plans > before) _exit(2);
      if (waits_for_thread) sleep_until([&] { return plans > before; });
      _exit(0);
    });
    std::thread([] {
      for (;; ++plans) tune_or_load(0, untuned_scal());
    }).detach();
    sleep_until([] { return plans > 100; });
    std::exit(3);
  });
  CHECK(status == 0);
}

TEST_CASE("A pin for an operator that the program never asks for is named at its exit",
          "[unsanitized]") {
  Sandbox box;
  box.set("SEMTUNE_STRATEGY", "sacl:stream; twice:stream; dot:reduce");
  const Options own =
      with_reference([](int /*lx*/, const double* /*derivative*/, const double* /*weights*/,
                        double* const* outputs, const double* const* inputs,
                        void* /*data*/) { outputs[0][0] = 2 * inputs[0][0]; },
                     nullptr);
  REQUIRE(status_of_child([&] {
            dup2(creat(box.path("errors").c_str(), 0600), STDERR_FILENO);
            tune_or_load(0, untuned_scal());
            tune_or_load(0, own);
            std::exit(0);
          }) == 0);
  CHECK_THAT(read_file(box.path("errors")), CONTAINS("the pin for 'sacl' had no effect") &&
                                                !CONTAINS("twice") && !CONTAINS("dot"));
}

TEST_CASE("Plans keep no descriptor, and share the code of one kernel") {
  const Sandbox box;
  const auto count_in = [](const char* folder) {
    return std::distance(fs::directory_iterator(folder), {});
  };
  const auto kernels_mapped = [] {
    std::ifstream maps("/proc/self/maps");
    int count = 0;
    for (std::string line; std::getline(maps, line);)
      count += line.find("memfd:semtune") != std::string::npos ? 1 : 0;
    return count;
  };
  const auto descriptors = count_in("/proc/self/fd");
  std::vector<Plan> plans;
  plans.push_back(tune_or_load(0, untuned_scal()));
  const int mapped = kernels_mapped();
  while (plans.size() < 20) plans.push_back(tune_or_load(0, untuned_scal()));
  CHECK(kernels_mapped() == mapped);
  // This one is loaded from a descriptor with the number that the first had.
  const Plan other = tune_or_load(3, Options().mode(Mode::no_tune));
  CHECK(small_tuning::computes_right_values(other));
  CHECK(count_in("/proc/self/fd") == descriptors);
}

TEST_CASE("More memory never turns a plan for a numbering into an error", "[unsanitized]") {
  const Sandbox box;
  std::vector<std::int64_t> ids(std::size_t{512} * 1000);
  std::iota(ids.begin(), ids.end(), 1);
  const auto plan_with_room_for = [&](std::size_t half_fields) {
    // Memory that malloc keeps in reserve would serve the call on top of its limit.
    mallopt(M_MMAP_THRESHOLD, 1 << 17);
    const Numbering mesh(8, 1000, ids);
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * getpagesize() + half_fields * ids.size() * sizeof(double) / 2;
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_AS, &limit);
    tune_or_load(8, Options().op("gather").numbering(mesh).mode(Mode::no_tune));
  };
  rows_of({"tune", "--operator", "gather", "--mode", "no-tune"});
  std::string outcomes;
  for (std::size_t half_fields = 1; half_fields < 24; ++half_fields)
    outcomes += status_of_child([&] { plan_with_room_for(half_fields); }) == 0 ? '+' : '-';
  CHECK_THAT(outcomes, CONTAINS("+++") && !CONTAINS("+-"));
}

TEST_CASE("The memory that is left is that of the tightest control group") {
  const Sandbox box;
  const fs::path groups = box.path("sys/fs/cgroup");
  write_file(box.path("proc/self/cgroup"), "0::/job/step\n");
  write_file(groups / "job/step/memory.max", "max\n");
  write_file(groups / "job/memory.max", "1000\n");
  write_file(groups / "job/memory.stat", "anon_thp 7\nanon 300\nfile 600\n");
  CHECK(core::bytes_left_within_limits(0, box.path("")) == 700);
  write_file(box.path("proc/self/cgroup"), "5:cpu:/other\n4:memory:/job\n");
  write_file(groups / "memory/job/memory.limit_in_bytes", "500\n");
  write_file(groups / "memory/job/memory.stat", "rss 1\ntotal_rss 100\n");
  CHECK(core::bytes_left_within_limits(0, box.path("")) == 400);
}

}  // namespace semtune::test
