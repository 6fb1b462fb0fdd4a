// What the calls of the C interface share.
#pragma once

#include <semtune/semtune.h>

#include <mutex>

#include "support/caller_state.hpp"
#include "tuner/options.hpp"
#include "tuner/plan.hpp"

// Stands behind the C handle of that name.
struct semtune_options {
  semtune::core::Options options;
  std::function<bool()> should_stop;
};

// Stands behind the C handle of that name. Options, operators and plans share what it holds.
struct semtune_numbering {
  std::shared_ptr<const semtune::core::Numbering> numbering;
};

// Holds a plan, and its bytes once they have been asked for.
struct semtune_plan {
  semtune::core::Plan plan;
  mutable std::once_flag exporting;
  mutable std::string exported;
};

#include "support/interrupt.hpp"

namespace semtune::core {

// Makes the exception that is being handled this thread's last error.
semtune_status report_exception() noexcept;

template <class Call>
semtune_status status_of(const Call& call) noexcept {
  try {
    call();
    return SEMTUNE_SUCCESS;
  } catch (...) {
    return report_exception();
  }
}

// Every call goes through this, but for those that only hand work to a stream and have to be quick.
template <class Call>
semtune_status guarded(const Call& call) noexcept {
  const NeutralState neutral;
  return status_of(call);
}

inline Options options_of(const semtune_options* options) {
  return options != nullptr ? options->options : Options();
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "{} is null", name);
  return pointer;
}

}  // namespace semtune::core
