#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace semtune::core {

struct Finished {
  int exit_status = -1;  // -1 if a signal ended it, or the caller's own handler reaped it
  int signal = 0;
  std::string output;
  std::string errors;

  // "exited with status 1", "was ended by signal 11"
  [[nodiscard]] std::string ending() const;
};

using Variables = std::map<std::string, std::string>;

// Runs a program from PATH to its end, with no shell. `variables` override this process's, and an
// empty one is removed. Throws if the program cannot be started.
Finished run_process(const std::vector<std::string>& command, std::string_view input = {},
                     const Variables& variables = {});

std::string host_name();

// The size of the calling thread's affinity mask.
int available_cores();

}  // namespace semtune::core
