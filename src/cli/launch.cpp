#include "cli/launch.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <thread>

#include "cache/files.hpp"
#include "cli/commands.hpp"
#include "support/keywords.hpp"

namespace semtune::cli {
namespace {

using namespace core;

// Names a launcher's variables. Of several, the first that is set counts.
struct Launcher {
  std::string rank;
  std::string size;
  Words local_rank;
  Words id;
};

// mpirun goes first, since Slurm's variables describe its daemons when it runs in a Slurm job.
// SLURM_NTASKS will not do: it is also set for the batch script, which has nobody to share with.
std::vector<Launcher> launchers() {
  return {{"OMPI_COMM_WORLD_RANK",
           "OMPI_COMM_WORLD_SIZE",
           {"OMPI_COMM_WORLD_LOCAL_RANK"},
           {"PMIX_NAMESPACE"}},
          {"PMI_RANK",
           "PMI_SIZE",
           {"MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK", "PMI_LOCAL_RANK", "PALS_LOCAL_RANKID",
            "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"},
           {"PALS_APID", "FLUX_JOB_ID", "SLURM_STEP_ID"}},
          {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_LOCALID"}, {"SLURM_STEP_ID"}}};
}

std::string first_set(const Words& variables) {
  for (const std::string& variable : variables) {
    if (std::string value = environment(variable); !value.empty()) return value;
  }
  return {};
}

int number_among(const Words& variables) {
  const std::int64_t number = parse_integer(first_set(variables)).value_or(-1);
  return number >= 0 && number <= INT_MAX ? static_cast<int>(number) : -1;
}

}  // namespace

Launch this_launch() {
  for (const Launcher& launcher : launchers()) {
    const int rank = number_among({launcher.rank});
    const int size = number_among({launcher.size});
    if (rank < 0 || rank >= size) continue;
    const int local_rank = number_among(launcher.local_rank);
    const std::string id = first_set(launcher.id);
    return {.rank = rank,
            .size = size,
            .local_rank = local_rank >= 0 ? local_rank : rank,
            .variables = launcher.rank + " and " + launcher.size,
            .id = id.empty() ? "" : environment("SLURM_JOB_ID") + "." + id};
  }
  return {};
}

FellowTasks::FellowTasks(const Launch& launch, const std::filesystem::path& cache)
    : size_(launch.size), path_(cache / "locks" / (hash_of("launch " + launch.id) + ".lock")) {
  if (launch.size == 1 || launch.id.empty() || cache.empty()) return;
  try {
    make_folders(path_.parent_path());
    File file(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0664),
              path_);
    if (TEMP_FAILURE_RETRY(flock(file.descriptor(), LOCK_SH)) != 0) {
      unlink(path_.c_str());
      return;
    }
    file.write(".");
    file_.emplace(std::move(file));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): storing a result reports the same.
  }
}

bool FellowTasks::is_anyone_to_wait_for() const {
  if (!file_) return false;
  const int descriptor = file_->descriptor();
  flock(descriptor, LOCK_UN);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) return errno == EWOULDBLOCK;
  struct stat status{};
  const bool all_came = fstat(descriptor, &status) != 0 || status.st_size >= size_;
  if (all_came && status.st_nlink > 0) unlink(path_.c_str());
  flock(descriptor, LOCK_UN);
  return !all_came && !last_start_.passed();
}

void FellowTasks::finish(bool wait_for_others) {
  if (!is_anyone_to_wait_for() || !wait_for_others) return;
  report_warning("this task has failed, and waits for the others to finish");
  while (is_anyone_to_wait_for()) std::this_thread::sleep_for(std::chrono::milliseconds(250));
}

}  // namespace semtune::cli
