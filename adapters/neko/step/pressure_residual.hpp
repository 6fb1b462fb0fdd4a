// The pressure's right-hand side in Neko's scheme `pnpn`, for a constant density and viscosity.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

void pressure_residual(Step& step, const Space& space, void* residual, const PressureTerms& terms);

}  // namespace semtune::neko
