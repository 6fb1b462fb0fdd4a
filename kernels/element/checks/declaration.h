// Has the compiler compare a user's element operator with its declaration.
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
#include "pointwise/check.h"

namespace kernel::check {

constexpr int output_parameters = SEMTUNE_INDEPENDENT ? 1 : outputs;
constexpr int field_parameters = SEMTUNE_INDEPENDENT ? 1 : fields;

template <int Changed, Passed How, int... Out, int... In, int... Coefficient>
constexpr bool accepts(Indices<Out...> /*outputs*/, Indices<In...> /*fields*/,
                       Indices<Coefficient...> /*coefficients*/) {
  return Accepts<void, const Node&,
                 PassedAs<typename Choice<reduction::is_one(Out), double, Output>::Type,
                          Out == Changed ? How : Passed::reference>...,
                 typename Choice<In >= 0, Field&, void>::Type..., InputType<Coefficient>...>::value;
}

// Says whether the function takes the declared arrays, with one output passed in another way.
template <int Changed, Passed How>
struct Call {
  static constexpr bool value =
      Changed < output_parameters &&
      accepts<Changed, How>(Count<0, output_parameters>{}, Count<0, field_parameters>{},
                            Count<fields, inputs>{});
};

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
  evaluate.terms_alone(node_at(arguments.compute_units, arguments.blocks, arguments.stage),
                       coefficients, point);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the number is pasted into a string.
#define SEMTUNE_CHECK_OUTPUT(n)                                                                 \
  if (constexpr bool copied = takes_copy<Call, n>(); copied) SEMTUNE_REPORT("copy" #n);         \
  if constexpr (!reduction::is_one(n)) {                                                        \
    constexpr int output = n - reduction::number_of(n);                                         \
    const Output& terms = watched.point.output[output];                                         \
    if (!bit(SEMTUNE_DIRECT_OUTPUTS, output) && terms.direct != 0) SEMTUNE_REPORT("direct" #n); \
    if (!has_flux(output) && (terms.r != 0 || terms.s != 0 || terms.t != 0))                    \
      SEMTUNE_REPORT("flux" #n);                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <bool Callable>
SEMTUNE_INLINE void examine(const Arguments& arguments) {
  const char* volatile* const findings = findings_in(arguments);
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
  check::examine<check::Call<0, check::Passed::reference>::value>(arguments);
}

}  // namespace kernel
