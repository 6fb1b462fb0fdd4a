#include "cli/supervisor.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>

#include "cli/commands.hpp"

namespace semtune::cli {
namespace {

using namespace core;

constexpr int exit_fault = 3;
using Journal = std::array<char, 1024>;

// The name of the kernel that is running, in memory that both processes see.
Journal& journal() {
  static void* const page =
      mmap(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) fail_with_errno("map memory");
  return *static_cast<Journal*>(page);
}

void note_running(const std::string& kernel) {
  journal().fill('\0');
  kernel.copy(journal().data(), sizeof(Journal) - 1);
}

// ROCm aborts on a memory fault, a CPU kernel raises its own signal, and CUDA returns an error.
bool ended_by_fault(int status) {
  constexpr std::array signals{SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
  return WIFEXITED(status) ? WEXITSTATUS(status) == exit_fault
                           : std::ranges::count(signals, WTERMSIG(status)) > 0;
}

}  // namespace

int supervised(const std::function<int(const Watch&)>& work) {
  Watch watch{.running = note_running};
  const pid_t parent = getpid();
  std::signal(SIGCHLD, SIG_DFL);  // where it is ignored, a child's status is lost
  for (;;) {
    note_running("");
    const pid_t child = fork();
    if (child < 0) fail_with_errno("start a process");
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      return getppid() == parent ? work(watch) : exit_failed;
    }
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) fail_with_errno("wait for a process");
    const std::string kernel = journal().data();
    if (kernel.empty() || !ended_by_fault(status) || !watch.faulted.insert(kernel).second) {
      if (WIFEXITED(status)) return WEXITSTATUS(status);
      fail(SEMTUNE_RUNTIME_ERROR, "tuning was ended by signal {}", WTERMSIG(status));
    }
    std::cerr << "semtune: warning: " << kernel << " faulted the device; going on without it\n";
  }
}

void leave_if_a_kernel_faulted() {
  if (journal().front() != '\0') _exit(exit_fault);
}

}  // namespace semtune::cli
