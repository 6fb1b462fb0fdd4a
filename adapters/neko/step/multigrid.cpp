#include "neko/step/multigrid.hpp"

#include "neko/step/coarse_solve.hpp"

namespace semtune::neko {
namespace {

// Each smoother takes two, and the coarse solve four.
enum WorkArray : std::uint8_t {
  of_fine_smoother = 0,
  masked_residual = 2,
  smoothed = 3,
  middle_residual = 4,
  middle_correction = 5,
  coarse_residual = 6,
  of_middle_smoother = 7,
  of_coarse_solve = 9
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
class Smoother {
 public:
  Smoother(Step& step, const Level& level, int first_array, void* e)
      : step_(step),
        level_(level),
        extended_{.gather_scatter = level.extended_gather_scatter,
                  .lx = level.space.lx + 2,
                  .elements = level.space.elements},
        one_(step.work_array(first_array, points_of(extended_))),
        other_(step.work_array(first_array + 1, points_of(extended_))),
        e_(e) {}

  void solve_on_elements(const void* r) const {
    apply_between_sizes(kernels::extend, one_, r);
    step_.join(extended_, {one_});
    step_.apply(kernels::overlap, extended_, {other_}, {one_});
    step_.apply(kernels::fdm, extended_, {one_},
                {other_, level_.eigenvectors, level_.inverse_eigenvalues});
    apply_between_sizes(kernels::fold_own, e_, one_);
  }

  void add_neighbours_layers() const {
    step_.join(extended_, {one_});
    apply_between_sizes(kernels::fold_faces, e_, one_);
  }

 private:
  void apply_between_sizes(const Operation& op, void* to, const void* from) const {
    step_.apply({.op = &op, .lx = level_.space.lx, .lxd = extended_.lx}, level_.space, {to},
                {from});
  }

  Step& step_;
  const Level& level_;
  Space extended_;
  void* one_;
  void* other_;
  void* e_;
};

void restrict_residual(const Step& step, const Space& fine, const void* r, const Space& coarse,
                       void* restricted) {
  step.apply({.op = &kernels::restrict_residual,
              .lx = coarse.lx,
              .lxd = fine.lx,
              .quadrature = Basis::gll},
             coarse, {restricted}, {r, fine.mult});
  step.join(coarse, {restricted});
}

// Gives the sum of the middle and the coarse level's corrections.
const void* correction_from_below(Step& step, const Multigrid& multigrid, const void* r) {
  const Space& middle = multigrid.middle.space;
  const Space& coarse = multigrid.coarse.space;
  void* middle_r = step.work_array(middle_residual, points_of(middle));
  void* middle_e = step.work_array(middle_correction, points_of(middle));
  void* coarse_r = step.work_array(coarse_residual, points_of(coarse));
  restrict_residual(step, multigrid.fine.space, r, middle, middle_r);
  step.mask(multigrid.middle.conditions, middle_r);
  restrict_residual(step, middle, middle_r, coarse, coarse_r);

  const Smoother smoother(step, multigrid.middle, of_middle_smoother, middle_e);
  smoother.solve_on_elements(middle_r);
  smoother.add_neighbours_layers();
  step.join(middle, {middle_e});
  step.mask(multigrid.middle.conditions, middle_e);
  step.apply(kernels::multiply, middle, {middle_e}, {multigrid.middle.weight});

  step.apply({.op = &kernels::prolong, .lx = middle.lx, .lxd = coarse.lx}, middle, {middle_e},
             {solve_coarse(step, multigrid.coarse, multigrid.coarse_conditions, coarse_r,
                           of_coarse_solve)});
  return middle_e;
}

}  // namespace

// The fine level is bound by the memory and those below it by their launches, so they run side by
// side.
void precondition(Step& step, const Multigrid& multigrid, void* z, const void* r) {
  const Space& fine = multigrid.fine.space;
  const Space& middle = multigrid.middle.space;
  // The caller's residual has to stay as it is.
  r = step.masked_copy(fine, multigrid.fine.conditions, r, masked_residual);
  void* fine_e = step.work_array(smoothed, points_of(fine));
  const Smoother smoother(step, multigrid.fine, of_fine_smoother, fine_e);
  const auto finish_smoother = [&] { step.put_aside([&] { smoother.add_neighbours_layers(); }); };

  step.split();
  step.put_aside([&] { smoother.solve_on_elements(r); });
  // An exchange with other ranks would hold the host back until the elements are solved.
  if (!step.has_other_ranks()) finish_smoother();
  const void* middle_e = correction_from_below(step, multigrid, r);
  if (step.has_other_ranks()) finish_smoother();
  step.merge();

  step.apply(
      {.op = &kernels::finish_multigrid, .lx = middle.lx, .lxd = fine.lx, .quadrature = Basis::gll},
      fine, {z}, {middle_e, fine_e, step.state<MeanWeights>().of(step, multigrid.fine), fine.mult});
  step.join(fine, {z});
}

}  // namespace semtune::neko
