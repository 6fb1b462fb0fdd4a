#include "support/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/error.hpp"
#include "support/file.hpp"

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

// This uses posix_spawn, because fork is unsafe in a process with GPU or network mappings.
pid_t spawn(const std::vector<std::string>& command, const std::vector<File>& streams,
            const Variables& variables, bool own_group) {
  const std::vector<std::string> entries = environment_with(variables);
  const std::vector<char*> arguments = null_terminated(command);
  const std::vector<char*> environment = null_terminated(entries);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int n = 0; n < std::ssize(streams); ++n) {
    posix_spawn_file_actions_adddup2(&actions, streams[n].descriptor(), n);
  }
  // The child must not inherit signals that the caller blocks or ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                            (own_group ? POSIX_SPAWN_SETPGROUP : 0));

  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, &attributes,
                                 arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) fail_with_errno("run " + command.front());
  return child;
}

Finished run_to_end(const std::vector<std::string>& command, std::string_view input,
                    const Variables& variables, bool is_worker) {
  // These are files and not pipes, since files never fill up, and raise no SIGPIPE in the caller.
  std::vector<File> streams;
  streams.push_back(File::in_memory(input));
  const int last = is_worker ? reply_descriptor : STDERR_FILENO;
  while (std::ssize(streams) <= last) streams.push_back(File::in_memory());
  const pid_t child = spawn(command, streams, variables, is_worker);
  Finished finished;
  int status = 0;
  // Where the caller reaps or ignores children, this still returns only when the child has ended.
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child) {
    if (WIFEXITED(status)) finished.exit_status = WEXITSTATUS(status);
    if (WIFSIGNALED(status)) finished.signal = WTERMSIG(status);
  }
  finished.output = streams[STDOUT_FILENO].read(max_output_bytes);
  finished.errors = streams[STDERR_FILENO].read(max_output_bytes);
  if (is_worker) finished.reply = streams[reply_descriptor].read(max_output_bytes);
  return finished;
}

}  // namespace

std::string Finished::ending() const {
  const auto by_signal = [](int number) {
    return fmt::format("by signal {} ({})", number, strsignal(number));
  };
  if (signal != 0) return "was ended " + by_signal(signal);
  if (exit_status < 0) return "ended";
  std::string exited = fmt::format("exited with status {}", exit_status);
  // A compiler is often a shell script, which passes its command's signal on in this way.
  const int passed_on = exit_status - 128;
  if (passed_on <= 0 || passed_on >= NSIG) return exited;
  return exited + ", as a script does whose command was ended " + by_signal(passed_on);
}

Finished run_process(const std::vector<std::string>& command, std::string_view input,
                     const Variables& variables) {
  return run_to_end(command, input, variables, false);
}

Finished run_worker(const std::string& program, std::string_view input,
                    const Variables& variables) {
  return run_to_end({program}, input, variables, true);
}

}  // namespace semtune::core
