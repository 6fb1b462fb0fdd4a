#include "tuner/turn.hpp"

#include <pthread.h>

#include <atomic>
#include <thread>

#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "support/interrupt.hpp"

namespace semtune::core {
namespace {

constexpr int most_nested_calls = 4;

std::atomic<bool> turn_is_taken = false;
thread_local bool has_turn = false;
thread_local int nested_calls = 0;

// A child would wait for ever for a table that another thread was making at the time of the fork.
void finish_tables() noexcept {
  families();
  kernel_files();
}

[[gnu::constructor]] void free_turn_in_children() {
  pthread_atfork(finish_tables, nullptr, [] { turn_is_taken = has_turn; });
}

}  // namespace

Turn::Turn() {
  if (has_turn) fail(SEMTUNE_BAD_ARGUMENT, "this thread is in the middle of another tuning");
  while (turn_is_taken.exchange(true)) {
    stop_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  has_turn = true;
}

Turn::~Turn() {
  has_turn = false;
  turn_is_taken = false;
}

NestedCall::NestedCall() {
  if (is_in_log_function() || is_in_interrupt_function()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} function cannot ask for a plan",
         is_in_log_function() ? "a log" : "an interrupt");
  }
  if (nested_calls == most_nested_calls) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "references ask for plans {} calls deep: does one ask for its own operator?",
         most_nested_calls);
  }
  ++nested_calls;
}

NestedCall::~NestedCall() { --nested_calls; }

}  // namespace semtune::core
