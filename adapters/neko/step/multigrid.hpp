// Neko's hybrid Schwarz multigrid, which adds the corrections of three levels.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

void precondition(Step& step, const Multigrid& multigrid, void* z, const void* r);

}  // namespace semtune::neko
