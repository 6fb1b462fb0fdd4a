// Neko's hybrid Schwarz multigrid, which adds the corrections of three levels.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

// As in Neko, r is masked on the way.
void precondition(Step& step, const Multigrid& multigrid, void* z, void* r);

}  // namespace semtune::neko
