#include "runtime/process.hpp"

#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "model/error.hpp"
#include "runtime/file.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t max_output_bytes = std::size_t{256} << 20U;

std::vector<std::string> environment_with(const Variables& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!variables.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : variables) {
    if (!value.empty()) entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// posix_spawn, because fork is unsafe in a process with GPU or network mappings.
pid_t spawn(const std::vector<std::string>& command, const std::array<File, 3>& streams,
            const Variables& variables) {
  const std::vector<std::string> entries = environment_with(variables);
  const std::vector<char*> arguments = null_terminated(command);
  const std::vector<char*> environment = null_terminated(entries);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int n = 0; n < 3; ++n) {
    posix_spawn_file_actions_adddup2(&actions, streams[n].descriptor(), n);
  }
  // The child must not inherit signals that the caller blocks or ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGALRM);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, &attributes,
                                 arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) fail_with_errno("run " + command.front());
  return child;
}

}  // namespace

std::string Finished::ending() const {
  if (signal != 0) return fmt::format("was ended by signal {}", signal);
  return exit_status >= 0 ? fmt::format("exited with status {}", exit_status) : "ended";
}

Finished run_process(const std::vector<std::string>& command, std::string_view input,
                     const Variables& variables) {
  // Files rather than pipes: they never fill up, and raise no SIGPIPE in the caller.
  const std::array streams{File::in_memory(input), File::in_memory(), File::in_memory()};
  const pid_t child = spawn(command, streams, variables);
  Finished finished;
  int status = 0;
  // Where the caller reaps or ignores children, this still returns only when the child has ended.
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child) {
    if (WIFEXITED(status)) finished.exit_status = WEXITSTATUS(status);
    if (WIFSIGNALED(status)) finished.signal = WTERMSIG(status);
  }
  finished.output = streams[1].read(max_output_bytes);
  finished.errors = streams[2].read(max_output_bytes);
  return finished;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

int available_cores() {
  std::array<cpu_set_t, 8> mask{};  // one set holds only 1,024 cores
  if (sched_getaffinity(0, sizeof(mask), mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof(mask), mask.data());
}

}  // namespace semtune::core
