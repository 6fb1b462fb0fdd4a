// Lets a caller stop a call that takes long, as at Ctrl-C.
#pragma once

#include <exception>
#include <functional>

namespace semtune::core {

// It is no Error, so that nothing takes it for one candidate's failure and goes on.
class Interrupted : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the call was interrupted"; }
};

// While it lives, stop_if_interrupted in this thread asks the function, unless that is empty.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<bool()> should_stop);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  std::function<bool()> should_stop_;
  const std::function<bool()>* outer_;
};

// Throws Interrupted if the caller wants that.
void stop_if_interrupted();

// Whether this thread is running the caller's interrupt function.
bool is_in_interrupt_function();

}  // namespace semtune::core
