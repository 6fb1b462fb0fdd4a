#include "support/caller_state.hpp"

namespace semtune::core {
namespace {

thread_local const std::fenv_t* callers_mode = nullptr;

locale_t c_locale() {
  static const auto locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return locale;
}

// A child that was forked while another thread made it would wait for that thread for ever.
[[gnu::constructor]] void make_c_locale_at_load() { c_locale(); }

}  // namespace

FloatingPointMode::FloatingPointMode(const std::fenv_t* mode) : changed_(mode != nullptr) {
  if (!changed_) return;
  std::fegetenv(&earlier_);
  std::fesetenv(mode);
}

FloatingPointMode::~FloatingPointMode() {
  if (changed_) std::fesetenv(&earlier_);
}

NeutralState::NeutralState() : earlier_locale_(uselocale(c_locale())) {
  if (callers_mode == nullptr) callers_mode = floating_point_.earlier();
}

NeutralState::~NeutralState() {
  if (callers_mode == floating_point_.earlier()) callers_mode = nullptr;
  uselocale(earlier_locale_);
}

const std::fenv_t* NeutralState::callers_floating_point_mode() { return callers_mode; }

}  // namespace semtune::core
