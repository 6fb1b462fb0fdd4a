#include "support/interrupt.hpp"

#include <utility>

namespace semtune::core {
namespace {

thread_local const std::function<bool()>* current_interrupt = nullptr;
thread_local bool in_interrupt_function = false;

// Marks this thread as being in the interrupt function.
struct InInterruptFunction {
  InInterruptFunction() { in_interrupt_function = true; }
  InInterruptFunction(const InInterruptFunction&) = delete;
  InInterruptFunction& operator=(const InInterruptFunction&) = delete;
  ~InInterruptFunction() { in_interrupt_function = false; }
};

}  // namespace

InterruptScope::InterruptScope(std::function<bool()> should_stop)
    : should_stop_(std::move(should_stop)),
      outer_(std::exchange(current_interrupt, &should_stop_)) {}

InterruptScope::~InterruptScope() { current_interrupt = outer_; }

void stop_if_interrupted() {
  if (current_interrupt == nullptr || !*current_interrupt || in_interrupt_function) return;
  const InInterruptFunction inside;
  if ((*current_interrupt)()) throw Interrupted();
}

bool is_in_interrupt_function() { return in_interrupt_function; }

}  // namespace semtune::core
