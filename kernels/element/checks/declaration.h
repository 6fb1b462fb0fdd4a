// Has the compiler compare a user's function with its declaration. This kernel is never run. Each
// finding is a string that stays in the binary only if the compiler could not rule the finding out,
// and src/kinds/element/declaration.cpp looks for those strings.
#pragma once

#include "element/basis.h"
#include "element/point.h"
#if defined(SEMTUNE_CPU)
#include "platform/vector.h"
#else
#include "platform/block.h"
#endif

// The optimiser can follow a term only through code that it has inlined.
#if defined(__clang__)
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#endif
#include "operator.h"
#if defined(__clang__)
#pragma clang attribute pop
#endif

#include "element/shape.h"

namespace kernel::check {

// Picks one of two types.
template <bool First, class A, class B>
struct Choice {
  using Type = A;
};
template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};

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

constexpr int output_parameters = SEMTUNE_INDEPENDENT ? 1 : outputs;
constexpr int field_parameters = SEMTUNE_INDEPENDENT ? 1 : fields;

template <int Changed, class Other, int... Out, int... In, int... Coefficient>
constexpr bool accepts(Indices<Out...> /*outputs*/, Indices<In...> /*fields*/,
                       Indices<Coefficient...> /*coefficients*/) {
  return Accepts<void, const Node&, typename Choice<Out == Changed, Other, Output&>::Type...,
                 typename Choice<In >= 0, Field&, void>::Type...,
                 typename Choice<per_point(Coefficient), real, const real*>::Type...>::value;
}

// Whether the function takes the declared arrays, with an `Other` in the place of one output.
template <int Changed, class Other>
constexpr bool accepts_as() {
  return accepts<Changed, Other>(Count<0, output_parameters>{}, Count<0, field_parameters>{},
                                 Count<fields, inputs>{});
}

constexpr bool callable = accepts_as<0, Output&>();

// A parameter that takes a temporary is a copy or a constant, unless it is a forwarding reference,
// which alone takes a volatile value too.
template <int N>
constexpr bool takes_copy() {
  if constexpr (N < output_parameters && accepts_as<N, Output>()) {
    return !accepts_as<N, volatile Output&>();
  }
  return false;
}

// No function sets `unrelated`. If the compiler cannot even see that, it has lost track of the
// point, and what it says about the terms means nothing.
struct WatchedPoint {
  Point point;
  real unrelated;
};

template <class Evaluate>
SEMTUNE_INLINE void evaluate_anywhere(const Arguments& arguments, Point& point) {
  const Evaluate evaluate(arguments, 0);
  Coefficients coefficients;
  coefficients.read(arguments, 0, 0);
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n)
    point.field[n] = *reinterpret_cast<const Field*>(arguments.input[n]);
  evaluate(node_at(arguments.compute_units, arguments.blocks, arguments.stage), coefficients,
           point);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the finding is pasted into a string.
#define SEMTUNE_REPORT(finding) *findings = "semtune-finding:" finding ";"
#define SEMTUNE_CHECK_OUTPUT(n)                                                                    \
  {                                                                                                \
    constexpr bool copied = takes_copy<n>();                                                       \
    const Output& terms = watched.point.output[n];                                                 \
    if (copied) SEMTUNE_REPORT("copy" #n);                                                         \
    if (!has_direct(n) && terms.direct != 0) SEMTUNE_REPORT("direct" #n);                          \
    if (!has_flux(n) && (terms.r != 0 || terms.s != 0 || terms.t != 0)) SEMTUNE_REPORT("flux" #n); \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <bool Callable>
SEMTUNE_INLINE void examine(const Arguments& arguments) {
  const char* volatile* const findings = reinterpret_cast<const char**>(arguments.output[0]);
  if constexpr (Callable) {
    WatchedPoint watched{};
    evaluate_anywhere<typename Choice<Callable, Pointwise, void>::Type>(arguments, watched.point);
    if (watched.unrelated != 0) SEMTUNE_REPORT("untraceable");
    SEMTUNE_EACH_OUTPUT(SEMTUNE_CHECK_OUTPUT)
  } else {
    SEMTUNE_REPORT("parameters");
  }
}

}  // namespace kernel::check

namespace kernel {

SEMTUNE_KERNEL SEMTUNE_INLINE_ALL_CALLS void semtune_kernel(const Arguments arguments) {
  check::examine<check::callable>(arguments);
}

}  // namespace kernel
