// The right-hand sides of Neko's scheme `pnpn`, for a constant density and viscosity.
#pragma once

#include "neko/step/step.hpp"

namespace semtune::neko {

void pressure_residual(Step& step, const Space& space, void* residual, const PressureTerms& terms);

void velocity_residual(Step& step, const Space& space, const Three<void*>& residual,
                       const Three<const void*>& velocity, const void* p,
                       const Three<const void*>& force);

}  // namespace semtune::neko
