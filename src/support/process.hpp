#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace semtune::core {

// Says how a process ended, and what it wrote.
struct Finished {
  int exit_status = -1;  // -1 if a signal ended it, or the caller's own handler reaped it
  int signal = 0;
  std::string output;
  std::string errors;
  std::string reply;  // what a worker wrote to reply_descriptor

  // "exited with status 1", "was ended by signal 11 (Segmentation fault)"
  [[nodiscard]] std::string ending() const;
};

using Variables = std::map<std::string, std::string>;

// Runs a program from PATH to its end, with no shell. `variables` override this process's, and an
// empty one is removed. Throws if the program cannot be started.
Finished run_process(const std::vector<std::string>& command, std::string_view input = {},
                     const Variables& variables = {});

// Standard output will not do for a reply, since a preloaded library may print there.
constexpr int reply_descriptor = 3;

// The same for a program that also writes to reply_descriptor. It gets a process group of its own,
// so that a signal which the caller handles, such as that of Ctrl-C, does not end it.
Finished run_worker(const std::string& program, std::string_view input, const Variables& variables);

}  // namespace semtune::core
