#include <iostream>

#include "cli/supervisor.hpp"
#include "tuner/tuner.hpp"

namespace semtune::cli {
namespace {

using namespace core;

// This process's part of the tasks, if srun or mpirun has started several. SLURM_NTASKS will not
// do: it is also set for the batch script itself, which has nobody to share with.
std::vector<Task> own_share(const std::vector<Task>& tasks, LogLevel level) {
  for (const auto& [rank_variable, size_variable] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"), std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")}) {
    const std::int64_t rank = parse_integer(environment(rank_variable)).value_or(-1);
    const std::int64_t size = parse_integer(environment(size_variable)).value_or(0);
    if (rank < 0 || rank >= size) continue;
    std::vector<Task> share;
    for (std::int64_t n = 0; n < std::ssize(tasks); ++n) {
      if (n % size == rank) share.push_back(tasks[n]);
    }
    // A shell from `srun --pty` has these variables too, with nobody to do the other shares.
    if (size > 1 && level != LogLevel::off) {
      std::cerr << fmt::format("semtune: task {} of {}: {} of {} problems, by {} and {}\n", rank,
                               size, share.size(), tasks.size(), rank_variable, size_variable);
    }
    return share;
  }
  return tasks;
}

// Tunes or checks one problem after another, within one time limit.
class OfflineJob {
 public:
  OfflineJob(bool whole_case, double time_limit) : whole_case_(whole_case), deadline_(time_limit) {}

  void run(const Task& task, Progress& progress, const Watch& watch, Rows& rows) const {
    Job job(task.lx, task.settings, progress.log());
    job.deadline = deadline_;
    job.watch = watch;
    if (whole_case_ && job.settings.backend == Backend::automatic && !job.target().is_gpu()) {
      job.log.warn(
          "no GPU was found, so this case is tuned for the CPU, which Neko's GPU kernels "
          "cannot use; give --backend cpu if that is meant");
    }
    Words faults;
    for (const auto& elements : sizes_to_tune(job)) {
      job.settings.elements = elements;
      const Json row = row_of_one_size(job);
      rows.push_back(row);
      if (row.contains("reason")) faults.push_back(row["reason"]);
      if (row["source"] == "missing") continue;
      progress.finish(fmt::format("{} ({})", row["strategy"].get<std::string>(),
                                  row["source"].get<std::string>()));
    }
    if (!faults.empty()) throw Error(SEMTUNE_CACHE_MISS, join(faults, "\n  "));
  }

 private:
  [[nodiscard]] std::vector<std::optional<std::int64_t>> sizes_to_tune(const Job& job) const {
    if (!whole_case_ || job.settings.elements) return {job.settings.elements};
    std::vector<std::optional<std::int64_t>> sizes;
    for (const int size_class : size_classes(job.target().backend)) {
      sizes.emplace(sizes.begin(), elements_for_points(job.problem, std::int64_t{1} << size_class));
    }
    return sizes;
  }

  // The row has a `reason` if the job has not done its work.
  Json row_of_one_size(Job& job) const {
    const Mode mode = job.settings.mode;
    const bool tuning = mode == Mode::automatic || mode == Mode::retune;
    // Once the time is up, all that is left is to say what has not been done.
    const bool late = tuning && deadline_.passed();
    if (late) job.settings.mode = Mode::load_only;
    job.exact_class = late || (whole_case_ && mode == Mode::load_only);
    const std::string out_of_time =
        job.problem.title() + " was not tuned within the time limit: run again to go on";
    Json row;
    try {
      row = row_of_plan(job, tune_or_load(job), out_of_time);
    } catch (const Error& error) {
      if (error.status() != SEMTUNE_CACHE_MISS) throw;
      row = row_for(job.problem, {{"basis", job.problem.basis.name},
                                  {"size_class", job.wanted_class()},
                                  {"source", "missing"},
                                  {"reason", tuning ? out_of_time : error.what()}});
    }
    job.settings.mode = mode;
    return row;
  }

  static Json row_of_plan(const Job& job, const Plan& plan, const std::string& out_of_time) {
    Json row = parse_json(plan.json());
    const Decision& decision = plan.decision();
    if (decision.short_of_time) {
      row.update({{"source", "missing"}, {"reason", out_of_time}});
    } else if (decision.file.empty() && !job.settings.cache_is_off &&
               job.settings.mode != Mode::load_only) {
      row["reason"] = fmt::format("{} was not stored: {}", job.problem.title(),
                                  decision.entry.provisional ? "it is provisional, so run again"
                                                             : "no cache could be written");
    }
    return row;
  }

  bool whole_case_;
  Deadline deadline_;
};

}  // namespace

int run_tune(const Flags& flags) {
  const Settings settings = common_settings(flags);
  // A check has to cover every problem, whichever task makes it.
  const std::vector<Task> tasks =
      settings.mode == Mode::load_only ? tasks_of(flags) : own_share(tasks_of(flags), settings.log);
  const OfflineJob job(!flags.case_file.empty(), settings.time_limit);
  Rows rows;
  const int status = for_each_task_supervised(tasks, std::bind_front(&OfflineJob::run, &job), rows);
  print_rows(rows,
             {"operator", "precision", "lx", "basis", "size_class", "arch", "source", "time_us",
              "noise", "strategy"},
             flags.json);
  return status;
}

}  // namespace semtune::cli
