#include "cli/supervisor.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "support/file.hpp"

namespace semtune::cli {
namespace {

using namespace core;

constexpr int exit_fault = 3;
using Clock = std::chrono::steady_clock;

// Names the kernel that is running, and says when it will count as hung.
struct RunningKernel {
  std::array<char, 8192> name;
  std::atomic<double> seconds_allowed;
  std::atomic<Clock::time_point> start;
};

// It is in memory that both processes see.
RunningKernel& running_kernel() {
  static void* const page = mmap(nullptr, sizeof(RunningKernel), PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) fail_with_errno("map memory");
  return *static_cast<RunningKernel*>(page);
}

void note_running(const std::string& kernel, double seconds_allowed) {
  RunningKernel& running = running_kernel();
  running.seconds_allowed = unlimited;
  running.name.fill('\0');
  kernel.copy(running.name.data(), running.name.size() - 1);
  running.start = Clock::now();
  if (!kernel.empty()) running.seconds_allowed = seconds_allowed;
}

// Waits for the child's end, which it brings about if a kernel hangs. Returns whether one did.
bool wait_or_stop(pid_t child, int& status) {
  const RunningKernel& running = running_kernel();
  const auto is_overdue = [&] {
    const double allowed = running.seconds_allowed;
    return std::chrono::duration<double>(Clock::now() - running.start.load()).count() > allowed;
  };
  // A job that was suspended is overdue when it wakes, so the kernel gets a little longer.
  constexpr int turns_of_grace = 20;
  for (int overdue = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    overdue = is_overdue() ? overdue + 1 : 0;
    const bool hung = overdue == turns_of_grace;
    if (hung) kill(child, SIGKILL);
    const pid_t ended = TEMP_FAILURE_RETRY(waitpid(child, &status, hung ? 0 : WNOHANG));
    if (ended < 0) fail_with_errno("wait for a process");
    if (ended == child) return hung;
  }
}

// ROCm aborts on a memory fault, a CPU kernel raises its own signal, and CUDA returns an error.
bool ended_by_fault(int status) {
  constexpr std::array signals{SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
  return WIFEXITED(status) ? WEXITSTATUS(status) == exit_fault
                           : std::ranges::count(signals, WTERMSIG(status)) > 0;
}

// Keeps the results of the tasks that are finished, one per line, in a file that outlasts a child.
class Results {
 public:
  void add(const Rows& rows, bool failed) const {
    file_.write(json_text({{"rows", rows}, {"failed", failed}}) + "\n");
  }

  [[nodiscard]] std::vector<Json> read() const {
    std::vector<Json> results;
    for (const std::string& line : split(file_.read(SIZE_MAX), '\n'))
      results.push_back(parse_json(line));
    return results;
  }

 private:
  File file_ = File::in_memory();
};

int work_as_child(const std::vector<Task>& tasks, const SupervisedWork& work,
                  const FaultTracker& faults, const Results& results) {
  const auto do_task = [&](const Task& task, Progress& progress) {
    Rows rows;
    try {
      work(task, progress, faults, rows);
    } catch (const Error&) {
      // An error that comes out of a tracked kernel has cost the context.
      if (running_kernel().name.front() != '\0') _exit(exit_fault);
      results.add(rows, true);
      throw;
    }
    results.add(rows, false);
  };
  return for_each_task(tasks, do_task, results.read().size());
}

// Returns the last child's exit status.
int supervise(const std::vector<Task>& tasks, const SupervisedWork& work, const Results& results) {
  FaultTracker faults{.note_running = note_running};
  const pid_t parent = getpid();
  std::signal(SIGCHLD, SIG_DFL);  // where it is ignored, a child's status is lost
  for (;;) {
    note_running("", 0);
    const pid_t child = fork();
    if (child < 0) fail_with_errno("start a process");
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      std::exit(getppid() == parent ? work_as_child(tasks, work, faults, results) : exit_failed);
    }
    int status = 0;
    const bool hung = wait_or_stop(child, status);
    const std::string kernel = running_kernel().name.data();
    // A kernel that has only just finished in time has its work done again.
    if (hung && running_kernel().seconds_allowed == unlimited) continue;
    const std::string reason = hung ? fmt::format("{} for over {:g} s", hung_reason,
                                                  running_kernel().seconds_allowed.load())
                                    : std::string(faulted_reason);
    if (kernel.empty() || !(hung || ended_by_fault(status)) ||
        !faults.faulted.emplace(kernel, reason).second) {
      if (WIFEXITED(status)) return WEXITSTATUS(status) == exit_done ? exit_done : exit_failed;
      report_error(fmt::format("the work was ended by signal {}", WTERMSIG(status)));
      return exit_failed;
    }
    report_warning(
        fmt::format("{} {}; going on without it", kernel, reason.substr(reason.find(' ') + 1)));
  }
}

}  // namespace

int for_each_task_supervised(const std::vector<Task>& tasks, const SupervisedWork& work,
                             Rows& rows) {
  const Results results;
  int status = supervise(tasks, work, results);
  for (const Json& result : results.read()) {
    rows.insert(rows.end(), result["rows"].begin(), result["rows"].end());
    if (result["failed"] == true) status = exit_failed;
  }
  return status;
}

}  // namespace semtune::cli
