#include "cli/commands.hpp"
#include "cli/supervisor.hpp"
#include "tuner/tuner.hpp"

namespace semtune::cli {
namespace {

using namespace core;

// This process's part of the tasks, if srun or mpirun has started several. SLURM_NTASKS will not
// do: it is also set for the batch script itself, which has nobody to share with.
std::vector<Task> own_share(const std::vector<Task>& tasks) {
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
    return share;
  }
  return tasks;
}

class OfflineJob {
 public:
  OfflineJob(const Flags& flags, const Deadline& deadline, Watch watch)
      : whole_case_(!flags.case_file.empty()), deadline_(deadline), watch_(std::move(watch)) {}

  void run(const Task& task, Progress& progress) {
    Job job(task.lx, task.settings, progress.log());
    job.deadline = deadline_;
    job.watch = watch_;
    std::string faults;
    for (const auto& elements : sizes_to_tune(job)) {
      job.settings.elements = elements;
      try {
        tune_one_size(job, progress);
      } catch (const Error& error) {
        leave_if_a_kernel_faulted();
        if (error.status() != SEMTUNE_CACHE_MISS) throw;
        rows_.push_back(row_for(job.problem, {{"basis", job.problem.basis.name},
                                              {"size_class", job.wanted_class()},
                                              {"source", "missing"},
                                              {"reason", error.what()}}));
        faults += fmt::format("{}{}", faults.empty() ? "" : "\n  ", error.what());
      }
    }
    if (!faults.empty()) throw Error(SEMTUNE_CACHE_MISS, faults);
  }

  [[nodiscard]] const Rows& rows() const { return rows_; }

 private:
  [[nodiscard]] std::vector<std::optional<std::int64_t>> sizes_to_tune(const Job& job) const {
    if (!whole_case_ || job.settings.elements) return {job.settings.elements};
    std::vector<std::optional<std::int64_t>> sizes;
    for (const int size_class : size_classes(job.target().backend)) {
      sizes.emplace(sizes.begin(), elements_for_points(job.problem, std::int64_t{1} << size_class));
    }
    return sizes;
  }

  void tune_one_size(Job& job, Progress& progress) {
    const Mode mode = job.settings.mode;
    const bool tuning = mode == Mode::automatic || mode == Mode::retune;
    // Once the time is up, all that is left is to say what has not been done.
    const bool late = tuning && deadline_.passed();
    if (late) job.settings.mode = Mode::load_only;
    job.exact_class = late || (whole_case_ && mode == Mode::load_only);
    try {
      const Plan plan = tune_or_load(job);
      const Json row = parse_json(plan.json());
      if (tuning && plan.decision().provisional && plan.entry().timing) {
        fail(SEMTUNE_CACHE_MISS, "it was cut short");
      }
      rows_.push_back(row);
      progress.finish(
          fmt::format("{} ({})", plan.entry().strategy, row["source"].get<std::string>()));
    } catch (const Error& error) {
      if (!tuning || error.status() != SEMTUNE_CACHE_MISS) throw;
      fail(SEMTUNE_CACHE_MISS, "{} was not tuned within the time limit: run again to go on",
           job.problem.title());
    }
  }

  bool whole_case_;
  Deadline deadline_;
  Watch watch_;
  Rows rows_;
};

}  // namespace

int run_tune(const Flags& flags) {
  const std::vector<Task> tasks = own_share(tasks_of(flags));
  const Deadline deadline(common_settings(flags).time_limit);
  return supervised([&](const Watch& watch) {
    OfflineJob job(flags, deadline, watch);
    const int status = for_each_task(
        tasks, [&](const Task& task, Progress& progress) { job.run(task, progress); });
    print_rows(job.rows(),
               {"operator", "precision", "lx", "basis", "size_class", "arch", "source", "time_us",
                "noise", "strategy"},
               flags.json);
    return status;
  });
}

}  // namespace semtune::cli
