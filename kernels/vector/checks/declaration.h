// Has the compiler compare a user's vector kernel with its declaration.
#pragma once

#include "vector/function.h"

// This needs the operator's function.
#include "pointwise/check.h"

namespace kernel::check {

template <int Changed, Passed How, int... Out, int... In>
constexpr bool accepts(Indices<Out...> /*outputs*/, Indices<In...> /*inputs*/) {
  return Accepts<void,
                 PassedAs<typename Choice<reduction::is_one(Out), double, real>::Type,
                          Out == Changed ? How : Passed::reference>...,
                 InputType<In>...>::value;
}

// Says whether the function takes the declared arrays, with one output passed in another way.
template <int Changed, Passed How>
struct Call {
  static constexpr bool value = accepts<Changed, How>(Count<0, outputs>{}, Count<0, inputs>{});
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the number is pasted into a string.
#define SEMTUNE_CHECK_OUTPUT(n) \
  if (constexpr bool copied = takes_copy<Call, n>(); copied) SEMTUNE_REPORT("copy" #n);

SEMTUNE_INLINE void examine(const Arguments& arguments) {
  [[maybe_unused]] const char* volatile* const findings = findings_in(arguments);
  if (!Call<0, Passed::reference>::value) SEMTUNE_REPORT("parameters");
  SEMTUNE_EACH_OUTPUT(SEMTUNE_CHECK_OUTPUT)
}

}  // namespace kernel::check

namespace kernel {

SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) { check::examine(arguments); }

}  // namespace kernel
