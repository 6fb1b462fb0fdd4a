#include "neko/step/residuals.hpp"

namespace semtune::neko {
namespace {

Three<void*> work_vector(Step& step, const Space& space, int first) {
  const std::int64_t points = points_of(space);
  return {step.work_array(first, points), step.work_array(first + 1, points),
          step.work_array(first + 2, points)};
}

Outputs outputs_from(const Three<void*>& vector) { return {vector.begin(), vector.end()}; }

}  // namespace

void pressure_residual(Step& step, const Space& space, void* residual, const PressureTerms& terms) {
  const Three<void*> vorticity = work_vector(step, space, 0);
  const Three<void*> acceleration = work_vector(step, space, 3);
  const double inverse_rho = 1 / terms.rho;
  step.apply(kernels::curl, space, outputs_from(vorticity),
             inputs_from(terms.extrapolated_velocity, space.metrics, space.inverse_mass));
  step.join(space, outputs_from(vorticity));
  step.apply(kernels::acceleration, space, outputs_from(acceleration),
             inputs_from(vorticity, space.metrics, space.inverse_mass, terms.force, &terms.mu,
                         &inverse_rho));
  step.join(space, outputs_from(acceleration));
  step.apply(kernels::pressure_residual, space, {residual},
             inputs_from(terms.p, acceleration, space.metrics, space.g, &inverse_rho));

  const Three<void*>& flow = vorticity;
  const auto subtract_flow = [&](void* surface, const Three<const void*>& vector, double factor) {
    if (surface == nullptr) return;
    for (void* component : flow) step.clear(space, component);
    step.neko().surface_flow(surface, &flow, &vector);
    step.apply(kernels::subtract_surface, space, {residual}, inputs_from(flow, &factor));
  };
  subtract_flow(terms.symmetry_surface, {acceleration[0], acceleration[1], acceleration[2]}, 1);
  subtract_flow(terms.velocity_surface, terms.velocity, terms.time_factor);
}

void velocity_residual(Step& step, const Space& space, const Three<void*>& residual,
                       const Three<const void*>& velocity, const void* p,
                       const Three<const void*>& force) {
  const Three<void*> helmholtz = work_vector(step, space, 0);
  step.apply(kernels::helmholtz_vector, space, outputs_from(helmholtz),
             inputs_from(velocity, space.h1, space.g, space.h2, space.mass));
  step.apply(kernels::velocity_residual, space, outputs_from(residual),
             inputs_from(p, space.metrics, force, helmholtz));
}

}  // namespace semtune::neko
