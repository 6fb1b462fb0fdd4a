#include "cli/supervisor.hpp"
#include "tuner/survey.hpp"

namespace semtune::cli {
namespace {

using namespace core;

void verify_task(const Task& task, Progress& progress, const Watch& watch, Rows& rows) {
  Job job(task.lx, task.settings, progress.log());
  job.watch = watch;
  const std::vector<Finding> findings = survey(job);
  int wrong = 0;
  for (const auto& [strategy, entry, verdict] : findings) {
    wrong += verdict.ok() ? 0 : 1;
    rows.push_back(row_for(job.problem, {{"backend", name_of(job.target().backend)},
                                         {"arch", job.target().arch},
                                         {"strategy", strategy},
                                         {"stored", !entry.empty()},
                                         {"entry", entry.empty() ? Json() : Json(entry)},
                                         {"ok", verdict.ok()},
                                         {"error", verdict.error},
                                         {"output_hash", verdict.output_hash},
                                         {"fault", verdict.ok() ? Json() : Json(verdict.fault)}}));
  }
  if (wrong > 0) {
    fail(SEMTUNE_VERIFY_FAILED, "{}: {} of {} kernels failed", job.problem.title(), wrong,
         findings.size());
  }
  progress.finish(
      fmt::format("all {} kernels are right on {}", findings.size(), job.device->info().target_id));
}

}  // namespace

int run_verify(const Flags& flags) {
  Rows rows;
  const int status = for_each_task_supervised(tasks_of(flags), verify_task, rows);
  print_rows(
      rows,
      {"operator", "precision", "lx", "ok", "error", "output_hash", "stored", "strategy", "fault"},
      flags.json);
  return status;
}

}  // namespace semtune::cli
