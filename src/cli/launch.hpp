// A command that srun or mpirun has started as one of several tasks.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "support/deadline.hpp"
#include "support/file.hpp"

namespace semtune::cli {

// Holds what the launcher's variables say about this process.
struct Launch {
  int rank = 0;
  int size = 1;
  int local_rank = 0;     // among the tasks on this host
  std::string variables;  // those that gave the rank and the size
  std::string id;         // the same for all the tasks; empty if the launcher gives none
};

// Gives one task of one, if no launcher has started this process.
Launch this_launch();

// A launcher may kill all tasks as soon as one exits with a failure, so such a task waits for the
// others. Each holds a shared lock on one file in the cache while it works, and adds a byte to it.
// Without a cache that has locks, nobody waits.
class FellowTasks {
 public:
  FellowTasks(const Launch& launch, const std::filesystem::path& cache);

  // Says that this task has done its work.
  void finish(bool wait_for_others);

 private:
  [[nodiscard]] bool is_anyone_to_wait_for() const;

  int size_;
  std::filesystem::path path_;
  std::optional<core::File> file_;
  // A shell from `srun --pty` has a launcher's variables too, and its other tasks never come.
  core::Deadline last_start_{30};
};

}  // namespace semtune::cli
