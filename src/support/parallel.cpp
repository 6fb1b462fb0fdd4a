#include "support/parallel.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <future>
#include <vector>

#include "support/caller_state.hpp"
#include "support/interrupt.hpp"

namespace semtune::core {
namespace {

// One cpu_set_t holds only 1,024 cores.
using CoreMask = std::array<cpu_set_t, 8>;

// With OMP_PROC_BIND or OMP_PLACES, the OpenMP runtime pins the main thread to one place before the
// program starts. Its list of places is then the only record of the job's other cores.
CoreMask cores_of_job() {
  CoreMask mask{};
  sched_getaffinity(0, sizeof(mask), mask.data());
  const int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
  for (int place = 0; place < places; ++place) {
    std::vector<int> cores(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data());
    for (const int core : cores) CPU_SET_S(core, sizeof(mask), mask.data());
  }
  return mask;
}

// The program's signal handlers expect to run in its own threads.
void block_all_signals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

std::future<void> start_thread(const CoreMask& cores, const std::function<void()>& task) {
  return std::async(std::launch::async, [cores, task] {
    const NeutralState neutral;
    block_all_signals();
    sched_setaffinity(0, sizeof(cores), cores.data());
    task();
  });
}

}  // namespace

std::size_t count_job_cores() {
  const CoreMask cores = cores_of_job();
  return std::max(1, CPU_COUNT_S(sizeof(cores), cores.data()));
}

std::future<void> start_in_background(const std::function<void()>& task) try {
  return start_thread(cores_of_job(), task);
} catch (const std::system_error&) {
  std::packaged_task<void()> here(task);
  here();
  return here.get_future();
}

void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  const CoreMask cores = cores_of_job();
  std::atomic<std::size_t> next = 0;
  const auto take_tasks = [&] {
    for (std::size_t n = next++; n < count; n = next++) task(n);
  };
  // The calling thread only waits, so that its own affinity need not change.
  const auto wanted = std::min<std::size_t>(count, CPU_COUNT_S(sizeof(cores), cores.data()));
  std::vector<std::future<void>> threads;
  threads.reserve(wanted);
  try {
    while (threads.size() < wanted) threads.push_back(start_thread(cores, take_tasks));
  } catch (const std::system_error&) {
    take_tasks();  // The system has no more threads to give.
  }
  try {
    for (std::future<void>& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout)
        stop_if_interrupted();
      thread.get();
    }
  } catch (const Interrupted&) {
    next = count;  // The tasks that have started run to their ends.
    throw;
  }
  if (threads.empty()) take_tasks();
}

Ranges::Ranges(std::int64_t items, std::int64_t steps) : items_(items) {
  constexpr std::int64_t steps_per_thread = 1 << 17;
  constexpr std::int64_t most_threads = 32;  // More would only wait for the memory.
  const std::int64_t wanted = std::min(std::max(items, steps) / steps_per_thread, most_threads);
  if (wanted < 2) return;
  count_ = std::min<std::size_t>(count_job_cores(), wanted);
}

void Ranges::run(const Work& work) const {
  if (count_ == 1) return work(0, 0, items_);
  const auto start = [&](std::size_t n) { return static_cast<std::int64_t>(items_ * n / count_); };
  run_in_parallel(count_, [&](std::size_t n) { work(n, start(n), start(n + 1)); });
}

}  // namespace semtune::core
