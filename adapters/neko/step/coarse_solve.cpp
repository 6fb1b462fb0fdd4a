#include "neko/step/coarse_solve.hpp"

#include "neko/step/conjugate_gradients.hpp"

namespace semtune::neko {
namespace {

constexpr int iterations_between_waits = 10;

// Holds what coarse_sums.h gives.
struct CoarseSums {
  double rr, rz, zw, zs, ps;
};

// An iteration also reads the sums of the one before it.
using CoarseNumbers = std::array<CoarseSums, 2>;

}  // namespace

const void* solve_coarse(Step& step, const Solver& solver, void* conditions, void* r,
                         int first_array) {
  const Space& space = solver.space;
  const Limits limits = limits_of(solver, step.precision());
  const Scalars<CoarseNumbers>& numbers = step.state<Scalars<CoarseNumbers>>();
  void* z = step.work_array(first_array, points_of(space));
  void* w = step.work_array(first_array + 1, points_of(space));
  // These three lie together, so that one launch clears them.
  auto* x = static_cast<char*>(step.work_array(first_array + 2, 3 * points_of(space)));
  const std::size_t bytes = points_of(space) * real_bytes(step.precision());
  void* p = x + bytes;
  void* s = x + 2 * bytes;
  step.device().fill(x, 0, 3 * bytes, step.stream());

  // With the boundary conditions in its weights, the solve needs no mask in each iteration.
  const void* weight = space.mult;
  if (conditions != nullptr) {
    void* masked = step.work_array(first_array + 3, points_of(space));
    step.copy(space, masked, weight);
    step.mask(conditions, masked);
    weight = masked;
  }
  step.apply(kernels::coarse_start, space, {z}, {r, solver.inverse_diagonal, weight});
  for (int n = 0; n < solver.most_iterations; ++n) {
    CoarseSums& sums = numbers.on_device()[n % 2];
    CoarseSums& on_host = numbers.on_host()[n % 2];
    const Outputs each{&sums.rr, &sums.rz, &sums.zw, &sums.zs, &sums.ps};
    step.apply(kernels::ax_helm, space, {w}, inputs_from(z, space.h1, space.g));
    step.join(space, {w});
    step.apply(kernels::coarse_sums, space, each, {r, z, w, p, s, weight});
    step.sum_over_ranks(&sums, &on_host, sizeof(sums));

    // Unless the residual is next to zero, Neko takes one iteration whatever the tolerance.
    const double& limit = n == 0 ? limits.next_to_zero : limits.small_enough;
    if (step.sums_pass_through_host() || (n > 0 && n % iterations_between_waits == 0)) {
      step.bring_to_host(&sums, &on_host, sizeof(sums));
      if (on_host.rr < limit) break;
    }
    const CoarseSums& before = numbers.on_device()[std::max(n - 1, 0) % 2];
    step.apply(kernels::coarse_step, space, {x, r, z, p, s},
               inputs_from(w, solver.inverse_diagonal, weight, each, &before.rz, &limit));
  }
  return x;
}

}  // namespace semtune::neko
