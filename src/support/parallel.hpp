#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>

namespace semtune::core {

// Runs task(0) to task(count - 1), as many at a time as the job has cores, and passes on the first
// exception. The tasks, and the processes that they start, may use all of those cores.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task);

// Counts the cores that those tasks may use.
std::size_t count_job_cores();

// Starts one such task in a thread of its own, or does it at once if the system has none to give.
std::future<void> start_in_background(const std::function<void()>& task);

// Cuts some quick work on many items into a range for each core, or into one range if it is little.
class Ranges {
 public:
  // `steps` measures the work, where that is not one step for each item.
  explicit Ranges(std::int64_t items, std::int64_t steps = 0);

  using Work = std::function<void(std::size_t range, std::int64_t begin, std::int64_t end)>;

  [[nodiscard]] std::size_t count() const { return count_; }
  void run(const Work& work) const;

 private:
  std::int64_t items_;
  std::size_t count_ = 1;
};

}  // namespace semtune::core
