// Neko's restarted GMRES, with one wait and one sum over the ranks in an iteration.
//
// A new vector's products with the basis and with itself come from one pass. Its length after the
// orthogonalisation follows from those, so a second pass both orthogonalises and scales it, and the
// last iteration needs none.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

void solve_by_gmres(Step& step, const Gmres& gmres, System& system);

}  // namespace semtune::neko
