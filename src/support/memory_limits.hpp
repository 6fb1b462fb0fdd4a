#pragma once

#include <filesystem>

namespace semtune::core {

// The bytes that this process may still take under its ulimit, and under the control groups with
// which Slurm and containers limit a job. It leaves room for the stacks of `threads`, since OpenMP
// ends the process if it cannot start one. It is infinite if there is no limit. `root` has the
// folders proc and sys.
double bytes_left_within_limits(int threads, const std::filesystem::path& root = "/");

}  // namespace semtune::core
