#include "jit/worker/supervision.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "support/error.hpp"
#include "support/file.hpp"

namespace semtune::core {
namespace {

sigset_t all_signals() {
  sigset_t signals;
  sigfillset(&signals);
  return signals;
}

pid_t start_child(const std::function<int()>& work) {
  const pid_t child = fork();
  if (child < 0) fail_with_errno("run a compiler");
  // Both processes make the group, since either may get here first.
  setpgid(child, child);
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const sigset_t signals = all_signals();
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  _exit(work());
}

// Returns the signal that calls for an early end, or 0 once the child has ended by itself. The
// child is not reaped, so that the number of its group stays taken.
int wait_for_end(pid_t child) {
  const sigset_t signals = all_signals();
  for (;;) {
    const int signal = sigwaitinfo(&signals, nullptr);
    if (signal == SIGTERM || signal == SIGINT || signal == SIGALRM) return signal;
    siginfo_t ended{};
    waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid == child) return 0;
  }
}

// Returns the child's status, in the form that waitpid gives.
int run_in_temporary_folder(unsigned seconds_allowed, const std::function<int()>& work) {
  const TemporaryFolder folder;
  setenv("TMPDIR", folder.path().c_str(), 1);
  const pid_t child = start_child(work);
  alarm(seconds_allowed);
  const int signal = wait_for_end(child);
  killpg(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  // A compiler that is still dying could make a file in the folder while that is being removed.
  while (waitpid(-child, nullptr, 0) > 0) {
  }
  return signal != 0 ? W_EXITCODE(0, signal) : status;
}

}  // namespace

void supervise(pid_t caller, unsigned seconds_allowed, const std::function<int()>& work) {
  sigset_t signals = all_signals();
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != caller) _exit(EXIT_FAILURE);

  const int status = run_in_temporary_folder(seconds_allowed, work);
  if (WIFEXITED(status)) std::exit(WEXITSTATUS(status));
  sigemptyset(&signals);
  sigaddset(&signals, WTERMSIG(status));
  std::signal(WTERMSIG(status), SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  raise(WTERMSIG(status));
  _exit(EXIT_FAILURE);
}

}  // namespace semtune::core
