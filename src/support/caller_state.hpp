// Keeps the locale and the floating-point mode of the calling program out of semtune's work.
#pragma once

#include <cfenv>
#include <clocale>

namespace semtune::core {

// Puts this thread in a floating-point mode, and restores the earlier mode and flags when it ends.
class FloatingPointMode {
 public:
  // The default mode rounds to nearest, traps nothing and keeps subnormal numbers. A null mode
  // changes nothing.
  explicit FloatingPointMode(const std::fenv_t* mode = FE_DFL_ENV);
  FloatingPointMode(const FloatingPointMode&) = delete;
  FloatingPointMode& operator=(const FloatingPointMode&) = delete;
  ~FloatingPointMode();

  [[nodiscard]] const std::fenv_t* earlier() const { return &earlier_; }

 private:
  std::fenv_t earlier_{};
  bool changed_;
};

// While it lives, this thread has the C locale and the default floating-point mode. Sources, keys
// and the system's messages then read the same in every program.
class NeutralState {
 public:
  NeutralState();
  NeutralState(const NeutralState&) = delete;
  NeutralState& operator=(const NeutralState&) = delete;
  ~NeutralState();

  // The mode that this thread's outermost NeutralState has set aside, or null if it has none.
  static const std::fenv_t* callers_floating_point_mode();

 private:
  FloatingPointMode floating_point_;
  locale_t earlier_locale_;
};

}  // namespace semtune::core
