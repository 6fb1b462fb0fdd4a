// Neko's projection, which starts a solve from the best sum of earlier solutions.
//
// Neko makes those orthogonal, which reads each of them and its result thirteen times in a step.
// Here a solve's own result is kept as it is, and the small matrix of their products gives the
// weights. That spans the same space, and reads four times. The matrix is well conditioned, since
// each solve is for what the earlier solutions could not give.
#pragma once

#include <span>

#include "neko/step/step.hpp"

namespace semtune::neko {

// Each of these takes the pressure's system or the velocity's three, and the last needs the weights
// that the first has found.
void weigh_solutions(Step& step, const Space& space, std::span<StoredSolutions> projections);

// Takes the operator's result for the guess from each right-hand side.
void project(Step& step, const Space& space, std::span<const StoredSolutions> projections);

// Only Neko's own way needs the guesses themselves.
void form_guesses(Step& step, const Space& space, std::span<const StoredSolutions> projections);

// Adds the guess to each solution, and keeps what is new in that.
void add_solutions(Step& step, const Space& space, const Uniform& uniform,
                   std::span<StoredSolutions> projections);

}  // namespace semtune::neko
