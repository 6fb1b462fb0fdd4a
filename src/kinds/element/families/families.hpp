// The element families, and what they ask of an operator and its basis.
#pragma once

#include "kinds/element/problem.hpp"
#include "kinds/knobs.hpp"

namespace semtune::core {

Family convect_family();
Family flat_family();
Family pencil_family();
Family kstep_family();
Family one_d_family();
Family matrix_family();
Family simd_family();
Family batch_family();
Family corners_family();
Family diagonal_family();

// An element's scratch is on the stack, and glibc can give a thread as little as 2 MiB.
constexpr int max_stack_bytes = 3 << 19;

// With 1, the compiler may fuse the products and sums of an operator's function.
inline Knob contract_knob() { return {.name = "contract"}; }

inline Knob pairs_knob() { return only_on_nvidia({.name = "pairs"}); }

// Each of these refuses what the first does, and then more.
Refusal refuse_what_needs_batch(const ElementProblem& problem, const Target& target);
Refusal refuse_many_slots(const ElementProblem& problem, const Target& target);
Refusal refuse_two_sizes(const ElementProblem& problem, const Target& target);

// Gives a family's block the bytes of the values in its layout, and adds what reductions need:
// their partial results after those, and the launch that writes the results.
Schedule with_layout(const ElementProblem& problem, std::int64_t values, Schedule schedule);
// The same for a block of `eb` elements, with a thread for each column.
Schedule with_columns(const ElementProblem& problem, const Strategy& strategy, std::int64_t values);

// Whether D(i,l) = -D(n-1-i, n-1-l), and any interpolation is symmetric too, to rounding.
bool allows_even_odd(const ElementProblem& problem);
inline bool can_pack(const Problem& problem, const Target& target) {
  return target.packed_f32 && problem.precision == Precision::f32;
}
// Refuses `evenodd` and `packed` where they are not possible, if the strategy has those knobs.
Refusal refuse_arithmetic(const ElementProblem& problem, const Target& target,
                          const Strategy& strategy);

// This serves the families that have the knob `evenodd`, which rounds differently.
CommonOrder unless_even_odd();

// This serves the families whose threads do not own columns, and so add up terms in another order.
CommonOrder unless_summing();

}  // namespace semtune::core
