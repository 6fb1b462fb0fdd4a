#include <iostream>

#include "cli/launch.hpp"
#include "cli/supervisor.hpp"
#include "report/t4.hpp"
#include "tuner/tuner.hpp"

namespace semtune::cli {
namespace {

using namespace core;

std::vector<Task> own_share(const std::vector<Task>& tasks, const Launch& launch, LogLevel level) {
  std::vector<Task> share;
  for (std::size_t n = launch.rank; n < tasks.size(); n += launch.size) share.push_back(tasks[n]);
  // A shell from `srun --pty` has these variables too, with nobody to do the other shares.
  if (launch.size > 1 && level != LogLevel::off) {
    std::cerr << fmt::format("semtune: task {} of {}: {} of {} problems, by {}\n", launch.rank,
                             launch.size, share.size(), tasks.size(), launch.variables);
  }
  return share;
}

// Tunes or checks one problem after another, within one time limit.
class OfflineJob {
 public:
  OfflineJob(const Flags& flags, double time_limit)
      : whole_case_(!flags.case_file.empty()),
        checks_each_class_(whole_case_ || !flags.requests.empty()),
        t4_file_(flags.t4),
        deadline_(time_limit) {}

  void run(const Task& task, Progress& progress, const FaultTracker& faults, Rows& rows) const {
    const Request request(task.lx, task.settings);
    Context context = context_for(task, progress);
    context.deadline = deadline_;
    context.faults = faults;
    if (whole_case_ && request.settings.backend == Backend::automatic &&
        !context.target().is_gpu()) {
      context.log.warn(
          "no GPU was found, so this case is tuned for the CPU, which Neko's GPU kernels "
          "cannot use; give --backend cpu if that is meant");
    }
    Words failures;
    for (const auto& elements : sizes_to_tune(request, context.target())) {
      const Json row = row_of_one_size(request, context, elements);
      rows.push_back(row);
      if (row.contains("reason")) failures.push_back(row["reason"]);
      if (row["source"] == "missing") continue;
      progress.finish(fmt::format("{} ({})", row["strategy"].get<std::string>(),
                                  row["source"].get<std::string>()));
    }
    if (!failures.empty()) throw Error(SEMTUNE_CACHE_MISS, join(failures, "\n  "));
  }

 private:
  [[nodiscard]] std::vector<std::optional<std::int64_t>> sizes_to_tune(const Request& request,
                                                                       const Target& target) const {
    if (!whole_case_ || request.settings.elements) return {request.settings.elements};
    std::vector<std::optional<std::int64_t>> sizes;
    for (const int size_class : size_classes(target.backend)) {
      sizes.emplace(sizes.begin(), request.problem.workload.elements_in_class(size_class));
    }
    return sizes;
  }

  // The row has a `reason` if the job has not done its work.
  Json row_of_one_size(const Request& asked, Context& context,
                       std::optional<std::int64_t> elements) const {
    const Mode mode = asked.settings.mode;
    const bool tuning = mode == Mode::automatic || mode == Mode::retune;
    // Once the time is up, all that is left is to say what has not been done.
    const bool late = tuning && deadline_.passed();
    Settings settings = asked.settings;
    settings.elements = elements;
    if (late) settings.mode = Mode::load_only;
    settings.needs_exact_size_class = late || (checks_each_class_ && mode == Mode::load_only);
    const Request request = asked.with(settings);
    const std::string out_of_time =
        request.problem.title() + " was not tuned within the time limit: run again to go on";
    Json row;
    try {
      const Plan plan = tune_or_load(request, context);
      if (!t4_file_.empty())
        write_output(t4_file_,
                     json_text(t4_results(plan.entry(), request.problem.own_family()), 1) + "\n");
      row = row_of_plan(request, plan, out_of_time);
    } catch (const Error& error) {
      if (error.status() != SEMTUNE_CACHE_MISS) throw;
      row = row_for(request.problem, {{"basis", request.problem.parameters.name_of_table("basis")},
                                      {"size_class", request.size_class(context.target())},
                                      {"source", "missing"},
                                      {"reason", tuning ? out_of_time : error.what()}});
    }
    return row;
  }

  static Json row_of_plan(const Request& request, const Plan& plan,
                          const std::string& out_of_time) {
    Json row = parse_json(plan.json());
    const Decision& decision = plan.decision();
    if (decision.short_of_time) {
      row.update({{"source", "missing"}, {"reason", out_of_time}});
    } else if (decision.file.empty() && !request.settings.cache_is_off &&
               request.settings.mode != Mode::load_only) {
      row["reason"] = fmt::format("{} was not stored: {}", request.problem.title(),
                                  decision.entry.provisional ? "it is provisional, so run again"
                                                             : "no cache could be written");
    }
    return row;
  }

  bool whole_case_;
  bool checks_each_class_;
  std::string t4_file_;
  Deadline deadline_;
};

}  // namespace

int run_tune(const Flags& flags) {
  const Settings settings = common_settings(flags);
  // A check has to cover every problem, whichever task makes it.
  const Launch launch = settings.mode == Mode::load_only ? Launch{} : this_launch();
  const std::vector<Task> tasks = own_share(tasks_of(flags), launch, settings.log);
  if (!flags.t4.empty() && (tasks.size() > 1 || !flags.case_file.empty()))
    fail(SEMTUNE_BAD_ARGUMENT, "--t4 takes the results of one problem, and there are several");
  FellowTasks fellows(launch, settings.cache_dir);
  const OfflineJob job(flags, settings.time_limit);
  Rows rows;
  const int status = for_each_task_supervised(tasks, std::bind_front(&OfflineJob::run, &job), rows);
  const Words of_kernel{"operator",    "arch",    "source", "reference",
                        "evaluations", "time_us", "noise",  "strategy"};
  const Words usual{"operator",   "precision", "lx",     "lxd",     "dim",   "assemble", "basis",
                    "size_class", "arch",      "source", "time_us", "noise", "strategy"};
  print_rows(rows, flags.kernel.empty() ? usual : of_kernel, flags.json);
  std::cout.flush();
  fellows.finish(status != exit_done || !std::cout);
  return status;
}

}  // namespace semtune::cli
