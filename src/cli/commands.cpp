#include "cli/commands.hpp"

#include <iostream>

#include "cli/launch.hpp"
#include "device/select.hpp"
#include "kinds/registry.hpp"

namespace semtune::cli {

using namespace core;

int for_each_task(const std::vector<Task>& tasks,
                  const std::function<void(const Task&, Progress&)>& work, std::size_t first) {
  int status = exit_done;
  for (std::size_t n = first; n < tasks.size(); ++n) {
    const std::string count = tasks.size() > 1 ? fmt::format("[{}/{}] ", n + 1, tasks.size()) : "";
    try {
      Progress progress(count + make_problem(tasks[n].lx, tasks[n].settings.problem)->title(),
                        tasks[n].settings.log);
      work(tasks[n], progress);
    } catch (const Error& error) {
      report_error(error.what());
      status = exit_failed;
      if (error.status() == SEMTUNE_NO_DEVICE) break;
    }
  }
  return status;
}

Context context_for(const Task& task, Progress& progress) {
  if (const Launch launch = this_launch(); launch.size > 1)
    select_gpu(task.settings.backend, launch.local_rank);
  return {task.settings, progress.log()};
}

Json row_for(const Problem& problem, const Json& fields) {
  Json row{
      {"operator", problem.name}, {"precision", name_of(problem.precision)}, {"lx", problem.lx()}};
  for (const auto& [name, value] : problem.parameters.integers) row[name] = value;
  row.update(fields);
  return row;
}

void report_error(std::string_view message) { std::cerr << "semtune: error: " << message << '\n'; }

void report_warning(std::string_view message) {
  std::cerr << "semtune: warning: " << message << '\n';
}

}  // namespace semtune::cli
