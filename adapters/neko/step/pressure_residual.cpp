#include "neko/step/pressure_residual.hpp"

namespace semtune::neko {
namespace {

Three<void*> work_vector(Step& step, const Space& space, int first) {
  const std::int64_t points = points_of(space);
  return {step.work_array(first, points), step.work_array(first + 1, points),
          step.work_array(first + 2, points)};
}

}  // namespace

void pressure_residual(Step& step, const Space& space, void* residual, const PressureTerms& terms) {
  const Three<void*> vorticity = work_vector(step, space, 0);
  const Three<void*> acceleration = work_vector(step, space, 3);
  const double inverse_rho = 1 / terms.constants.rho;
  step.apply_with_geometry(kernels::curl, space, outputs_from(vorticity),
                           inputs_from(terms.extrapolated_velocity, space.inverse_mass));
  step.join(space, outputs_from(vorticity));
  step.apply_with_geometry(
      kernels::acceleration, space, outputs_from(acceleration),
      inputs_from(vorticity, space.inverse_mass, terms.force, &terms.constants.mu, &inverse_rho));
  step.join(space, outputs_from(acceleration));
  step.apply_with_geometry(kernels::pressure_residual, space, {residual},
                           inputs_from(terms.p, acceleration, &inverse_rho));

  const Three<void*>& flow = vorticity;
  const auto subtract_flow = [&](void* surface, const Three<const void*>& vector, double factor) {
    if (surface == nullptr) return;
    for (void* component : flow) step.clear(space, component);
    step.neko().surface_flow(surface, &flow, &vector);
    step.apply(kernels::subtract_surface, space, {residual}, inputs_from(flow, &factor));
  };
  subtract_flow(terms.symmetry_surface, {acceleration[0], acceleration[1], acceleration[2]}, 1);
  subtract_flow(terms.velocity_surface, terms.velocity, terms.constants.time_factor);
}

}  // namespace semtune::neko
