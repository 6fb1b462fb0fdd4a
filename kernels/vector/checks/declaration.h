// Has the compiler compare a user's vector kernel with its declaration.
#pragma once

#include "common/runs.h"

// This needs the above.
#include "pointwise/strict_operator.h"

// These need the operator's function.
#include "pointwise/check.h"
#include "pointwise/plain_arrays.h"
#include "vector/function.h"

namespace kernel::check {

// One output may be passed in another way, and one input as another type.
template <int Changed, Passed How, int Replaced, class As, int... Out, int... In>
constexpr bool accepts(Indices<Out...> /*outputs*/, Indices<In...> /*inputs*/) {
  return Accepts<void,
                 PassedAs<Parameter<typename Choice<reduction::is_one(Out), double, real>::Type,
                                    array_specs[Out].length>,
                          Out == Changed ? How : Passed::reference>...,
                 typename Choice<In == Replaced, As, InputType<In>>::Type...>::value;
}

// Says whether the function takes the declared arrays, with one output passed in another way.
template <int Changed, Passed How>
struct Call {
  static constexpr bool value =
      accepts<Changed, How, -1, void>(Count<0, outputs>{}, Count<0, inputs>{});
};

// Says the same, with one input of another type.
template <int Replaced, class As>
struct CallWithInput {
  static constexpr bool value =
      accepts<0, Passed::reference, Replaced, As>(Count<0, outputs>{}, Count<0, inputs>{});
};

template <class T, int... Out, int... In>
SEMTUNE_INLINE void call_function([[maybe_unused]] const Arguments& arguments, Place<T>& place,
                                  Indices<Out...> /*outputs*/, Indices<In...> /*inputs*/) {
  op::pointwise(place.template parameter<Out>()..., WatchedInput<In>(arguments).argument()...);
}

// Says whether the function may have changed this output.
template <int Output>
SEMTUNE_INLINE bool is_set(const Arguments& arguments, const Place<real>& before,
                           const Place<real>& after) {
  if constexpr (reduction::is_one(Output)) {
    return has_term<Output>(arguments, after.terms);
  } else {
    // A number is not equal to itself if it is a NaN, but its bits are.
    using Bits = typename Choice<sizeof(real) == 8, uint64, unsigned>::Type;
    bool any = false;
    SEMTUNE_UNROLL
    for (int n = first_result_of<Output>; n < first_result_of<Output + 1>; ++n) {
      keep(arguments, after.output[n]);
      any = any || with_bits_of<Bits>(after.output[n]) != with_bits_of<Bits>(before.output[n]);
    }
    return any;
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the number is pasted into a string.
#define SEMTUNE_CHECK_OUTPUT(n)                                                         \
  if (constexpr bool copied = takes_copy<Call, n>(); copied) SEMTUNE_REPORT("copy" #n); \
  if (is_set<n>(arguments, before, after)) SEMTUNE_REPORT("set" #n);
// NOLINTEND(bugprone-macro-parentheses)

template <bool Callable>
SEMTUNE_INLINE void examine(const Arguments& arguments) {
  const char* volatile* const findings = findings_in(arguments);
  if constexpr (Callable) {
    Place<typename Choice<Callable, real, void>::Type> before{};
    before.terms.clear();
    for_each_index(Count<0, outputs>{}, [&](auto index) {
      if constexpr (constexpr int n = decltype(index)::value; in_place(n))
        take_from(arguments.output(n).as(), 0, before.template parameter<n>());
    });
    auto after = before;
    call_function(arguments, after, Count<0, outputs>{}, Count<0, inputs>{});
    SEMTUNE_EACH_OUTPUT(SEMTUNE_CHECK_OUTPUT)
    SEMTUNE_EACH_INPUT(SEMTUNE_CHECK_INPUT)
  } else {
    SEMTUNE_REPORT("parameters");
  }
}

}  // namespace kernel::check

namespace kernel {

SEMTUNE_KERNEL SEMTUNE_INLINE_ALL_CALLS void SEMTUNE_NAME(const Arguments arguments) {
  check::examine<check::Call<0, check::Passed::reference>::value>(arguments);
}

}  // namespace kernel
