#pragma once

#include <cstdint>
#include <vector>

#include "measure/stopwatch.hpp"
#include "tuner/job.hpp"
#include "verify/rig.hpp"

namespace semtune::core {

// Where kernels are timed: a rig at the working size, and a stopwatch on it.
class Track {
 public:
  // Throws SEMTUNE_NO_MEMORY if it would not fit.
  Track(Job& job, std::int64_t elements);

  // These return the entrant's number. The kernel must outlive the track.
  std::size_t enter(const Kernel& kernel);
  std::size_t enter_ceiling(const Kernel& kernel);

  [[nodiscard]] Stopwatch stopwatch();
  [[nodiscard]] Rig& rig() { return rig_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

 private:
  struct Entrant {
    const Kernel* kernel;
    std::int64_t count;
  };

  bool on_gpu_;
  std::int64_t points_;
  std::int64_t bytes_;
  Rig rig_;
  std::vector<Entrant> entrants_;
};

bool can_afford(const Job& job, int size_class);

Kernel load_ceiling(const Job& job, const Built& built);

Budget budget_for(const Target& target, Effort effort);

}  // namespace semtune::core
