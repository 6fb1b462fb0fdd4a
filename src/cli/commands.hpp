// Each command prints its results and returns the exit status.
#pragma once

#include <functional>

#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "cli/tasks.hpp"
#include "kinds/problem.hpp"
#include "tuner/context.hpp"

namespace semtune::cli {

constexpr int exit_done = 0;
constexpr int exit_failed = 1;
constexpr int exit_usage = 2;

// This leaves the last kernels of a first run half a minute to finish in.
constexpr int first_run_seconds = 270;

int run_tune(const Flags& flags);
int run_bench(const Flags& flags);
int run_compile(const Flags& flags);
int run_verify(const Flags& flags);
int run_first_run(const Flags& flags);
int run_show(const Flags& flags);
int run_report(const Flags& flags);
int run_cache_check(const Flags& flags);
int run_cache_merge(const Flags& flags);
int run_cache_prune(const Flags& flags);
int run_info(const Flags& flags);

// Does the work for each problem from `first` on. One that fails is reported, and does not stop the
// others.
int for_each_task(const std::vector<Task>& tasks,
                  const std::function<void(const Task&, Progress&)>& work, std::size_t first = 0);

// Opens the device for a task. Tasks of srun or mpirun on one host each get a GPU of their own.
core::Context context_for(const Task& task, Progress& progress);

// A row that starts with `operator`, `precision` and `lx`.
core::Json row_for(const core::Problem& problem, const core::Json& fields);

void report_error(std::string_view message);
void report_warning(std::string_view message);

}  // namespace semtune::cli
