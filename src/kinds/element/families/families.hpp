// The element families, and what they ask of an operator and its basis. kernels/element/shape.h
// counts slots in the same way.
#pragma once

#include "kinds/element/problem.hpp"
#include "kinds/element/reductions.hpp"
#include "kinds/gpu_limits.hpp"

namespace semtune::core {

Family convect_family();
Family flat_family();
Family pencil_family();
Family kstep_family();
Family one_d_family();
Family matrix_family();
Family simd_family();
Family fdm_family();

// It fits every chip at every lx.
Strategy default_fdm_strategy(const ElementProblem& problem, const Target& target);

// Throws SEMTUNE_BAD_PIN if the problem has two sizes.
void check_one_size(const ElementProblem& problem, const Strategy& strategy);

// The values that a plane takes in shared memory, as kernels/element/rows.h lays it out.
int padded_plane(const ElementProblem& problem);

// A pin may ask for far more shared memory than any chip has, which this keeps within an int.
int shared_bytes_for(const ElementProblem& problem, std::int64_t values);

inline Knob eb_knob() {
  return {.name = "eb", .default_value = 1, .least = 1, .most = max_block_threads};
}

int point_outputs(const Declaration& op);

// If any output has fluxes, every output gets a slot for them.
int flux_slots(const Declaration& op);
// If any output has both fluxes and a direct term, every output gets a slot for that term.
int direct_slots(const Declaration& op);
// Gradients and fluxes share their storage.
int slots(const Declaration& op);

// Whether D(i,l) = -D(n-1-i, n-1-l), and any interpolation is symmetric too, to rounding.
bool allows_even_odd(const ElementProblem& problem);
// Throws SEMTUNE_BAD_PIN if `evenodd` is set without that.
void check_even_odd(const ElementProblem& problem, const Strategy& strategy);

// These two serve the families that have the knob `evenodd`, which rounds differently.
bool may_propose_even_odd(const ElementProblem& problem, SearchScope scope);
CommonOrder unless_even_odd();

// This serves the families whose threads do not own columns, and so add up terms in another order.
CommonOrder unless_summing();

}  // namespace semtune::core
