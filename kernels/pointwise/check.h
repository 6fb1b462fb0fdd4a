// What the checks of a user's function against its declaration share. Those kernels are never run.
// Each finding is a string that stays in the binary only if the compiler could not rule the finding
// out, and src/kinds/pointwise/findings.cpp looks for those strings.
#pragma once

#include "pointwise/inputs.h"
#include "pointwise/reductions.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): the finding is pasted into a string.
#define SEMTUNE_REPORT(finding) *findings = "semtune-finding:" finding ";"

namespace kernel::check {

template <class T>
constexpr T&& value_of();

// Says whether the user's function can be called with these types.
template <class Void, class... Types>
struct Accepts {
  static constexpr bool value = false;
};
template <class... Types>
struct Accepts<decltype(void(op::pointwise(value_of<Types>()...))), Types...> {
  static constexpr bool value = true;
};

template <int Input>
using InputType = decltype(value_of<BoundInput<Input>>().argument(real{}));

// No number can be made of this, and it cannot be copied.
struct Unique {
  Unique(const Unique&) = delete;
};

// This binds only to a forwarding reference. A volatile struct will do, but a volatile number can
// be copied.
template <class T>
using OnlyForwarded = typename Choice<(sizeof(T) > sizeof(double)), volatile T&, Unique&>::Type;

// The function is tried with a reference to each output, and then with these in the place of one.
enum class Passed : unsigned char { reference, temporary, only_forwarded };

template <class T, Passed How>
using PassedAs =
    typename Choice<How == Passed::temporary, T,
                    typename Choice<How == Passed::reference, T&, OnlyForwarded<T>>::Type>::Type;

// A parameter that takes a temporary is a copy or a constant, unless it is a forwarding reference.
// `Call` says whether the function accepts its arguments.
template <template <int, Passed> class Call, int Output>
constexpr bool takes_copy() {
  if constexpr (Call<Output, Passed::temporary>::value) {
    return !Call<Output, Passed::only_forwarded>::value;
  }
  return false;
}

SEMTUNE_INLINE const char* volatile* findings_in(const Arguments& arguments) {
  return reinterpret_cast<const char**>(arguments.output[0]);
}

}  // namespace kernel::check
