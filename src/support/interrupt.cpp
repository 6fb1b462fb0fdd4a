#include "support/interrupt.hpp"

#include <utility>

namespace semtune::core {
namespace {

thread_local const std::function<bool()>* current_interrupt = nullptr;

}  // namespace

InterruptScope::InterruptScope(std::function<bool()> should_stop)
    : should_stop_(std::move(should_stop)),
      outer_(std::exchange(current_interrupt, &should_stop_)) {}

InterruptScope::~InterruptScope() { current_interrupt = outer_; }

void stop_if_interrupted() {
  if (current_interrupt != nullptr && *current_interrupt && (*current_interrupt)())
    throw Interrupted();
}

}  // namespace semtune::core
