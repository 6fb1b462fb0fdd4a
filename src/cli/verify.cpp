#include "cli/supervisor.hpp"
#include "tuner/verify_all.hpp"

namespace semtune::cli {
namespace {

using namespace core;

void verify_task(const Task& task, Progress& progress, const FaultTracker& faults, Rows& rows) {
  const Request request(task.lx, task.settings);
  Context context = context_for(task, progress);
  context.faults = faults;
  const std::vector<KernelVerdict> verdicts = verify_all(request, context);
  int wrong = 0;
  for (const auto& [strategy, entry, verdict] : verdicts) {
    wrong += verdict.ok() ? 0 : 1;
    rows.push_back(
        row_for(request.problem, {{"backend", name_of(context.target().backend)},
                                  {"arch", context.target().arch},
                                  {"strategy", strategy},
                                  {"stored", !entry.empty()},
                                  {"entry", entry.empty() ? Json() : Json(entry)},
                                  {"ok", verdict.ok()},
                                  {"error", verdict.error},
                                  {"output_hash", verdict.output_hash},
                                  {"fault", verdict.ok() ? Json() : Json(verdict.fault)}}));
  }
  if (wrong > 0) {
    fail(SEMTUNE_VERIFY_FAILED, "{}: {} of {} kernels failed", request.problem.title(), wrong,
         verdicts.size());
  }
  progress.finish(fmt::format("all {} kernels are right on {}", verdicts.size(),
                              context.device_info().target_id));
}

}  // namespace

int run_verify(const Flags& flags) {
  Rows rows;
  const int status = for_each_task_supervised(tasks_of(flags), verify_task, rows);
  print_rows(rows,
             {"operator", "precision", "lx", "lxd", "dim", "assemble", "ok", "error", "output_hash",
              "stored", "strategy", "fault"},
             flags.json);
  return status;
}

}  // namespace semtune::cli
