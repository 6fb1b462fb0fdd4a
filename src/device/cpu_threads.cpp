#include "device/cpu_threads.hpp"

#include <omp.h>
#include <pthread.h>
#include <sys/stat.h>

#include <thread>

#include "support/caller_state.hpp"

namespace semtune::core {
namespace {

// A child of fork has only the thread that forked. GCC's OpenMP runtime does not notice, and makes
// that thread wait for ever for its old team.
thread_local bool forking_with_threads = false;
thread_local bool may_have_lost_team = false;

void before_fork() {
  // The folder has two links of its own, and one per thread.
  struct stat threads{};
  forking_with_threads = stat("/proc/self/task", &threads) != 0 || threads.st_nlink != 3;
}

void after_fork_in_child() { may_have_lost_team = may_have_lost_team || forking_with_threads; }

// This runs as the library is loaded, since the program may use OpenMP and fork before it calls us.
[[gnu::constructor]] void watch_forks() {
  pthread_atfork(before_fork, nullptr, after_fork_in_child);
}

void run_team(std::int64_t items, int threads, RangeFunction function, const void* context) {
#pragma omp parallel num_threads(threads) if (items > 1)
  {
    const FloatingPointMode default_mode;
    const std::int64_t team = omp_get_num_threads();
    const std::int64_t member = omp_get_thread_num();
    function(context, items * member / team, items * (member + 1) / team);
  }
}

}  // namespace

void share_ranges(std::int64_t items, int threads, RangeFunction function, const void* context) {
  // Threads that start here stay in the program's pool, and so must inherit its mode and not ours.
  const FloatingPointMode callers_mode(NeutralState::callers_floating_point_mode());
  if (may_have_lost_team && items > 1 && threads > 1) {
    // A new thread gets a new team.
    std::thread(run_team, items, threads, function, context).join();
  } else {
    run_team(items, threads, function, context);
  }
}

}  // namespace semtune::core
