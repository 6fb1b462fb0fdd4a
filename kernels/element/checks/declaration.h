// Has the compiler compare a user's element operator with its declaration.
#pragma once

#include "common/components.h"
#include "element/basis.h"
#include "element/point.h"

// This needs all of the above.
#include "pointwise/strict_operator.h"

// These need the operator's function.
#include "element/shape.h"
#include "pointwise/check.h"

namespace kernel::check {

constexpr int output_parameters = SEMTUNE_INDEPENDENT ? 1 : outputs;
using FieldParameters = Count<first_input, first_input + (SEMTUNE_INDEPENDENT ? 1 : field_arrays)>;

template <class T, int N>
using ParameterOf = Parameter<T, SEMTUNE_INDEPENDENT ? 0 : array_specs[N].length>;
template <int N>
using OutputOf = ParameterOf<
    typename Choice<reduction::is_one(N), double,
                    typename Choice<has_terms(array_specs[N]), Output, real>::Type>::Type,
    N>;

// One output may be passed in another way, and one coefficient as another type.
template <int Changed, Passed How, int Replaced, class As, int... Out, int... In,
          int... Coefficient>
constexpr bool accepts(Indices<Out...> /*outputs*/, Indices<In...> /*fields*/,
                       Indices<Coefficient...> /*coefficients*/) {
  return Accepts<
      void, const Location&, PassedAs<OutputOf<Out>, Out == Changed ? How : Passed::reference>...,
      ParameterOf<Field, In>&...,
      typename Choice<Coefficient == Replaced, As, InputType<Coefficient>>::Type...>::value;
}

// Says whether the function takes the declared arrays, with one output passed in another way.
template <int Changed, Passed How>
struct Call {
  static constexpr bool value =
      Changed < output_parameters &&
      accepts<Changed, How, -1, void>(Count<0, output_parameters>{}, FieldParameters{},
                                      Count<field_arrays, inputs>{});
};

// Says the same, with one input of another type.
template <int Replaced, class As>
struct CallWithInput {
  static constexpr bool value = accepts<0, Passed::reference, Replaced, As>(
      Count<0, output_parameters>{}, FieldParameters{}, Count<field_arrays, inputs>{});
};

// No function sets `unrelated`. If the compiler cannot even see that, it has lost track of the
// point, and what it says about the terms means nothing.
struct WatchedPoint {
  Point point;
  real unrelated;
};

// An independent function is given the pair `First`.
template <int First, bool Watched, int... Out, int... In, int... Coefficient>
SEMTUNE_INLINE void call_function(const Arguments& arguments, const Location& location,
                                  Point& point, Indices<Out...> /*outputs*/,
                                  Indices<In...> /*fields*/,
                                  Indices<Coefficient...> /*coefficients*/) {
#if SEMTUNE_INDEPENDENT
  op::pointwise(location, point.output[First + Out]..., point.field[First],
                WatchedInput<Coefficient, Watched>(arguments).argument()...);
#else
  op::pointwise(location, point.parameter<Out>()..., point.parameter<In>()...,
                WatchedInput<Coefficient, Watched>(arguments).argument()...);
#endif
}

// With `Watched`, the tables lie between marks.
template <int Calls, bool Watched>
SEMTUNE_INLINE void evaluate_at(const Arguments& arguments, Location location, Point& point) {
  const real slope = SEMTUNE_MARK("derivative");
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    const Field field = arguments.input(0).template as<const Field>()[n];
    point.field[n] = {field.value, field.r + slope, field.s + slope, field.t + slope};
  }
  const real place = SEMTUNE_MARK("place");
  location.w3 += place;
#if defined(SEMTUNE_NODES)
  location.r += place;
  location.s += place;
  location.t += place;
#endif
  point.terms.clear();
  for_each_staying_value([&](auto array, int /*component*/, int n) {
    if (in_place(decltype(array)::value)) point.staying[n] = arguments.output(0)[n];
  });
  for_each_index(Count<0, Calls>{}, [&](auto pair) {
    call_function<decltype(pair)::value, Watched>(arguments, location, point,
                                                  Count<0, output_parameters>{}, FieldParameters{},
                                                  Count<field_arrays, inputs>{});
  });
}

// Says whether the test may hold for some component of this output.
template <int Which, class Test>
SEMTUNE_INLINE bool any_component(const Point& point, const Test& test) {
  bool any = false;
  if constexpr (has_terms(array_specs[Which])) {
    SEMTUNE_UNROLL
    for (int c = 0; c < Slots<Which>::count; ++c)
      any = test(point.output[Slots<Which>::first + c]) || any;
  }
  return any;
}

// These are two such tests.
struct HasDirectTerm {
  SEMTUNE_INLINE bool operator()(const Output& terms) const { return terms.direct != 0; }
};
struct HasFlux {
  SEMTUNE_INLINE bool operator()(const Output& terms) const {
    return terms.r != 0 || (dim > 1 && terms.s != 0) || (dim == 3 && terms.t != 0);
  }
};

// Says whether the function may have set a term of this output.
template <int Which>
SEMTUNE_INLINE bool is_set(const Arguments& arguments, const Point& point) {
  if constexpr (reduction::is_one(Which)) {
    return has_term<Which>(arguments, point.terms);
  } else if constexpr (stays_at_points(array_specs[Which])) {
    bool any = in_place(Which);
    for_each_staying_value([&](auto array, int /*component*/, int n) {
      keep(arguments, point.staying[n]);
      any = any || (decltype(array)::value == Which && point.staying[n] != 0);
    });
    return any;
  } else {
    return any_component<Which>(point, [&](const Output& terms) {
      keep(arguments, terms.direct + terms.r + terms.s + terms.t);
      return HasDirectTerm{}(terms) || HasFlux{}(terms);
    });
  }
}

// The compiler does not unroll a long loop over components, and then cannot tell their terms apart.
template <int Which, unsigned Declared>
constexpr bool is_watched_for = !bit(Declared, Which) && Slots<Which>::count <= 8;

// At a point that it knows, the compiler can work out an index that follows from i, j and k.
template <int Calls, int Corner>
SEMTUNE_INLINE void watch_tables(const Arguments& arguments) {
  if constexpr (table_inputs != 0) {
    Point point{};
    evaluate_at<Calls, true>(arguments, location_of(Corner, Corner, Corner), point);
    for_each_index(Count<0, outputs>{},
                   [&](auto output) { is_set<decltype(output)::value>(arguments, point); });
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the number is pasted into a string.
#define SEMTUNE_CHECK_OUTPUT(n)                                                             \
  if (constexpr bool copied = takes_copy<Call, n>(); copied) SEMTUNE_REPORT("copy" #n);     \
  if (is_set<n>(arguments, watched.point)) SEMTUNE_REPORT("set" #n);                        \
  if (is_watched_for<n, direct_arrays> && any_component<n>(watched.point, HasDirectTerm{})) \
    SEMTUNE_REPORT("direct" #n);                                                            \
  if (is_watched_for<n, flux_arrays> && any_component<n>(watched.point, HasFlux{}))         \
    SEMTUNE_REPORT("flux" #n);
// NOLINTEND(bugprone-macro-parentheses)

template <bool Callable>
SEMTUNE_INLINE void examine(const Arguments& arguments) {
  const char* volatile* const findings = findings_in(arguments);
  if constexpr (Callable) {
    constexpr int calls = Callable && SEMTUNE_INDEPENDENT ? fields : 1;
    watch_tables<calls, 0>(arguments);
    watch_tables<calls, points_1d - 1>(arguments);
    const auto any_index = [](unsigned unknown) { return static_cast<int>(unknown % points_1d); };
    WatchedPoint watched{};
    evaluate_at<calls, false>(arguments,
                              location_of(any_index(arguments.compute_units),
                                          any_index(arguments.blocks), any_index(arguments.stage)),
                              watched.point);
    if (watched.unrelated != 0) SEMTUNE_REPORT("untraceable");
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
