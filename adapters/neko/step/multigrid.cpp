#include "neko/step/multigrid.hpp"

#include "neko/step/conjugate_gradients.hpp"

namespace semtune::neko {
namespace {

// The coarse solve has the first three work arrays, but only once the fine level is done with them.
enum WorkArray : std::uint8_t {
  masked_residual = 0,
  extended_one = 3,
  extended_other,
  middle_residual,
  middle_correction,
  coarse_residual,
  coarse_correction
};

// Solves on each element with one layer of its neighbours, and adds the overlapping solutions.
// Neighbours swap a layer by adding it up on their common face, where each then takes its own away.
void smooth(Step& step, const Level& level, void* e, const void* r) {
  const Space& space = level.space;
  const Space extended{.gather_scatter = level.extended_gather_scatter,
                       .lx = space.lx + 2,
                       .elements = space.elements};
  const auto between_sizes = [&](const Operation& op) {
    return Kernel{.op = &op, .lx = space.lx, .lxd = extended.lx};
  };
  void* one = step.work_array(extended_one, points_of(extended));
  void* other = step.work_array(extended_other, points_of(extended));

  step.apply(between_sizes(kernels::extend), space, {one}, {r});
  step.join(extended, {one});
  step.apply(kernels::overlap, extended, {other}, {one});
  step.apply(kernels::fdm, extended, {one}, {other, level.eigenvectors, level.inverse_eigenvalues});
  step.apply(between_sizes(kernels::fold_own), space, {e}, {one});
  step.join(extended, {one});
  step.apply(between_sizes(kernels::fold_faces), space, {e}, {one});
  step.join(space, {e});
  step.mask(level.conditions, e);
  step.apply(kernels::multiply, space, {e}, {level.weight});
}

void restrict_residual(const Step& step, const Space& fine, const void* r, const Space& coarse,
                       void* conditions, void* restricted) {
  step.apply({.op = &kernels::restrict_residual,
              .lx = coarse.lx,
              .lxd = fine.lx,
              .quadrature = Basis::gll},
             coarse, {restricted}, {r, fine.mult});
  step.join(coarse, {restricted});
  step.mask(conditions, restricted);
}

void add_correction(const Step& step, const Space& coarse, const void* correction,
                    const Space& fine, void* e) {
  step.apply({.op = &kernels::prolong, .lx = fine.lx, .lxd = coarse.lx}, fine, {e}, {correction});
}

}  // namespace

void precondition(Step& step, const Multigrid& multigrid, void* z, const void* r) {
  const Space& fine = multigrid.fine.space;
  const Space& middle = multigrid.middle.space;
  const Space& coarse = multigrid.coarse.space;
  void* middle_r = step.work_array(middle_residual, points_of(middle));
  void* middle_e = step.work_array(middle_correction, points_of(middle));
  void* coarse_r = step.work_array(coarse_residual, points_of(coarse));
  void* coarse_e = step.work_array(coarse_correction, points_of(coarse));

  // The caller's residual has to stay as it is.
  if (multigrid.fine.conditions != nullptr) {
    void* masked = step.work_array(masked_residual, points_of(fine));
    step.copy(fine, masked, r);
    step.mask(multigrid.fine.conditions, masked);
    r = masked;
  }
  restrict_residual(step, fine, r, middle, multigrid.middle.conditions, middle_r);
  restrict_residual(step, middle, middle_r, coarse, multigrid.coarse_conditions, coarse_r);
  smooth(step, multigrid.fine, z, r);
  smooth(step, multigrid.middle, middle_e, middle_r);
  System system{.x = coarse_e, .f = coarse_r, .conditions = multigrid.coarse_conditions};
  solve(step, multigrid.coarse, {&system, 1}, Watch::seldom);
  step.mask(multigrid.coarse_conditions, coarse_e);

  add_correction(step, coarse, coarse_e, middle, middle_e);
  add_correction(step, middle, middle_e, fine, z);
  step.join(fine, {z});
  step.apply(kernels::multiply, fine, {z}, {fine.mult});
}

}  // namespace semtune::neko
