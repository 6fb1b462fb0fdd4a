// Neko's hybrid Schwarz multigrid, which adds the corrections of three levels.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

// It is the same on every rank.
bool can_precondition(Step& step, const Multigrid& multigrid);

void precondition(Step& step, const Multigrid& multigrid, void* z, const void* r);

}  // namespace semtune::neko
