#include "support/runtime_visit.hpp"

#include <pthread.h>

#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <thread>

#include "support/deadline.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

constexpr double longest_exit_seconds = 3;

std::atomic<int> visitors = 0;
std::atomic<std::uint64_t> finished_visits = 0;
std::atomic<bool> runtime_is_closed = false;
thread_local int own_visits = 0;
thread_local bool is_exiting_thread = false;

template <class Condition>
void wait_briefly_while(const Condition& condition) {
  const Deadline patience(longest_exit_seconds);
  while (condition() && !patience.passed())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void close_runtime() {
  if (is_exiting_thread) return;
  is_exiting_thread = true;
  runtime_is_closed = true;
  wait_briefly_while([] { return visitors > (own_visits > 0 ? 1 : 0); });
}

[[gnu::constructor]] void forget_visitors_in_children() {
  pthread_atfork(nullptr, nullptr, [] {
    visitors = own_visits > 0 ? 1 : 0;
    runtime_is_closed = false;
  });
}

}  // namespace

RuntimeVisit::RuntimeVisit() {
  if (own_visits++ > 0) return;
  ++visitors;
  if (!runtime_is_closed || is_exiting_thread) return;
  --visitors;
  wait_briefly_while([] { return runtime_is_closed.load(); });
  runtime_is_closed = false;
  ++visitors;
}

// Exit handlers run with the latest first, and a runtime adds its own as its parts come into use.
// So this one is added again whenever the number of visits has doubled.
RuntimeVisit::~RuntimeVisit() {
  if (--own_visits > 0) return;
  if (std::has_single_bit(++finished_visits)) {
    const ProcessLock lock;
    std::atexit(close_runtime);
  }
  --visitors;
}

}  // namespace semtune::core
