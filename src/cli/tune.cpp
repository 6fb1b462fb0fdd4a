#include "cli/commands.hpp"
#include "tuner/tuner.hpp"

namespace semtune::cli {

using namespace core;

int run_tune(const Flags& flags) {
  Rows rows;
  const int status = for_each_task(flags, [&](const Task& task, Progress& progress) {
    Job job(task.lx, task.settings, progress.log());
    const Plan plan = tune_or_load(job);
    rows.push_back(parse_json(plan.json()));
    progress.finish(
        fmt::format("{} ({})", plan.entry().strategy, rows.back()["source"].get<std::string>()));
  });
  print_rows(rows,
             {"operator", "precision", "lx", "arch", "source", "time_us", "noise", "strategy"},
             flags.json);
  return status;
}

}  // namespace semtune::cli
