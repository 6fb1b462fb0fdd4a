#include "neko/step/multigrid.hpp"

#include "neko/step/conjugate_gradients.hpp"

namespace semtune::neko {
namespace {

// The coarse solve has the first three. Those with the same number are needed one after the other.
enum WorkArray : std::uint8_t {
  extended_one = 3,
  extended_other = 4,
  middle_residual = 5,
  middle_correction = 6,
  coarse_residual = 7,
  masked_residual = 8,
  smoothed = masked_residual,
  coarse_diagonal = extended_one,
  coarse_mult = extended_other,
  coarse_correction = middle_residual
};

// Neko joins the smoother's result on the fine level, masks and weighs it, adds the correction from
// below, and takes each node's mean. With the mean of the masked weights, one join does for both.
class MeanWeights {
 public:
  explicit MeanWeights(const Step& step) : buffer_(step.device()) {}

  // Every rank makes its weights anew at the same time, since Neko's need an exchange too.
  const void* of(Step& step, const Level& level) {
    const Space& space = level.space;
    void* mean =
        buffer_.with_room_for(points_of(space) * real_bytes(step.precision()), step.stream());
    const std::pair source(level.weight, step.device().allocation_id(level.weight));
    if (std::exchange(source_, source) == source) return mean;
    step.copy(space, mean, level.weight);
    step.mask(level.conditions, mean);
    step.join(space, {mean});
    step.apply(kernels::multiply, space, {mean}, {space.mult});
    return mean;
  }

 private:
  DeviceBuffer buffer_;
  std::pair<const void*, std::uint64_t> source_;
};

// Solves on each element with one layer of its neighbours, and leaves each its share of the
// solutions. Neighbours swap a layer by adding it up on their common face, where each then takes
// its own away.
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
}

const void* masked_copy(Step& step, const Space& space, void* conditions, const void* array,
                        WorkArray place) {
  if (conditions == nullptr) return array;
  void* masked = step.work_array(place, points_of(space));
  step.copy(space, masked, array);
  step.mask(conditions, masked);
  return masked;
}

void restrict_residual(const Step& step, const Space& fine, const void* r, const Space& coarse,
                       void* restricted) {
  step.apply({.op = &kernels::restrict_residual,
              .lx = coarse.lx,
              .lxd = fine.lx,
              .quadrature = Basis::gll},
             coarse, {restricted}, {r, fine.mult});
  step.join(coarse, {restricted});
}

// With the boundary conditions in its weights, the solve needs no mask in each iteration.
void solve_on_coarse_level(Step& step, const Multigrid& multigrid, void* e, const void* r) {
  Solver solver = multigrid.coarse;
  Space& space = solver.space;
  void* const conditions = multigrid.coarse_conditions;
  solver.inverse_diagonal =
      masked_copy(step, space, conditions, solver.inverse_diagonal, coarse_diagonal);
  space.mult = masked_copy(step, space, conditions, space.mult, coarse_mult);
  solve_coarse(step, solver, e, r);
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
  r = masked_copy(step, fine, multigrid.fine.conditions, r, masked_residual);
  restrict_residual(step, fine, r, middle, middle_r);
  step.mask(multigrid.middle.conditions, middle_r);
  restrict_residual(step, middle, middle_r, coarse, coarse_r);
  void* fine_e = step.work_array(smoothed, points_of(fine));
  smooth(step, multigrid.fine, fine_e, r);
  smooth(step, multigrid.middle, middle_e, middle_r);
  step.join(middle, {middle_e});
  step.mask(multigrid.middle.conditions, middle_e);
  step.apply(kernels::multiply, middle, {middle_e}, {multigrid.middle.weight});
  solve_on_coarse_level(step, multigrid, coarse_e, coarse_r);

  step.apply({.op = &kernels::prolong, .lx = middle.lx, .lxd = coarse.lx}, middle, {middle_e},
             {coarse_e});
  step.apply(
      {.op = &kernels::finish_multigrid, .lx = middle.lx, .lxd = fine.lx, .quadrature = Basis::gll},
      fine, {z}, {middle_e, fine_e, step.state<MeanWeights>().of(step, multigrid.fine), fine.mult});
  step.join(fine, {z});
}

}  // namespace semtune::neko
