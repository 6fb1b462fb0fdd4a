#pragma once

#include <chrono>
#include <limits>

namespace semtune::core {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// Tracks a time limit, which starts when it is made.
class Deadline {
 public:
  explicit Deadline(double seconds = unlimited) : seconds_(seconds) {}

  [[nodiscard]] double seconds_spent() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }
  [[nodiscard]] double seconds_left() const { return seconds_ - seconds_spent(); }
  [[nodiscard]] bool passed() const { return seconds_left() <= 0; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  double seconds_;
};

}  // namespace semtune::core
