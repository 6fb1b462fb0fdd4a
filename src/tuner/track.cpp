#include "tuner/track.hpp"

namespace semtune::core {
namespace {

// Leaves the solver at least half of what is free.
std::int64_t copies_allowed(const Job& job, std::int64_t elements) {
  const double allowed =
      std::min(job.settings.memory_limit, static_cast<double>(job.device->free_bytes()) / 2);
  return static_cast<std::int64_t>(allowed) / rig_bytes(job.problem, elements);
}

int affordable_copies(const Job& job, std::int64_t elements) {
  const std::int64_t allowed = copies_allowed(job, elements);
  const std::int64_t bytes = rig_bytes(job.problem, elements);
  if (allowed == 0) {
    fail(SEMTUNE_NO_MEMORY,
         "timing {} needs {} MiB, which is over memory_limit or half of what is free",
         job.problem.title(), bytes >> 20);
  }
  return static_cast<int>(std::min<std::int64_t>(allowed, copies_for(job.device->info(), bytes)));
}

// The ceiling moves reals, whatever the arrays hold.
std::int64_t reals_in(const Problem& problem, std::int64_t elements) {
  const bool bytes = problem.op.outputs.front().content == Content::bytes;
  return bytes ? elements / problem.real_bytes() : elements * problem.element_points();
}

}  // namespace

bool can_afford(const Job& job, int size_class) {
  return copies_allowed(job, elements_for_points(job.problem, std::int64_t{1} << size_class)) > 0;
}

Track::Track(Job& job, std::int64_t elements)
    : on_gpu_(job.target().is_gpu()),
      points_(reals_in(job.problem, elements)),
      bytes_(bytes_moved(job.problem, elements)),
      rig_(*job.device, job.problem, job.sample(), {elements}, affordable_copies(job, elements)) {}

std::size_t Track::enter(const Kernel& kernel) {
  entrants_.push_back({&kernel, rig_.elements()});
  return entrants_.size() - 1;
}

std::size_t Track::enter_ceiling(const Kernel& kernel) {
  entrants_.push_back({&kernel, points_});
  return entrants_.size() - 1;
}

Stopwatch Track::stopwatch() {
  return [this](const std::vector<std::size_t>& order, int launches) {
    const auto launch = [&](std::size_t n) {
      rig_.launch(*entrants_[n].kernel, entrants_[n].count);
    };
    // On an idle GPU the first sample would include the wait for its own launch.
    if (on_gpu_) launch(0);
    rig_.queue().mark();
    for (const std::size_t entrant : order) {
      for (int n = 0; n < launches; ++n) launch(entrant);
      rig_.queue().mark();
    }
    std::vector<double> times = rig_.queue().intervals();
    for (double& time : times) time /= launches;
    return times;
  };
}

Kernel load_ceiling(const Job& job, const Built& built) {
  require_binary(job.problem, built);
  std::vector<Footprint> footprints;
  for (const Array& array : job.problem.op.arrays()) {
    const int otherwise = array.extent == Extent::cluster ? job.problem.cluster : 0;
    footprints.push_back({job.problem.real_bytes(), array.extent == Extent::point ? 1 : otherwise});
  }
  return {*job.device, built.binary, built.candidate.shape, footprints};
}

Budget budget_for(const Target& target, Effort effort) {
  Budget budget = target.is_gpu() ? Budget{.warm_up = 15e3, .sample = 150, .race = 90e3}
                                  : Budget{.warm_up = 50e3, .sample = 2e3, .race = 300e3};
  if (effort == Effort::quick) budget.race /= 4;
  if (effort == Effort::exhaustive) budget.race *= 10;
  return budget;
}

}  // namespace semtune::core
