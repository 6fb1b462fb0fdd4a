#include "neko/step/multigrid.hpp"

#include "neko/step/coarse_solve.hpp"
#include "neko/step/overlap.hpp"

namespace semtune::neko {
namespace {

// Each smoother takes two, and the coarse solve four.
enum WorkArray : std::uint8_t {
  of_fine_smoother = 0,
  of_middle_smoother = 2,
  coarse_residual = 4,
  of_coarse_solve = 5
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

Space extended_space_of(const Level& level) {
  return {.gather_scatter = level.extended_gather_scatter,
          .lx = level.space.lx + 2,
          .elements = level.space.elements};
}

Overlap& overlap_of(Step& step, const Level& level) {
  return step.state<ByTables<Overlap>>().of(step, extended_space_of(level));
}

// Solves on each extended element of a level, and leaves each point its share of the solutions.
class Smoother {
 public:
  Smoother(Step& step, const Level& level, int first_array)
      : step_(step),
        level_(level),
        extended_(extended_space_of(level)),
        overlap_(overlap_of(step, level)),
        right_side_(step.work_array(first_array, points_of(extended_))),
        solution_(step.work_array(first_array + 1, points_of(extended_))) {}

  [[nodiscard]] void* residual() const { return overlap_.residual(); }
  [[nodiscard]] void* result() const { return overlap_.result(); }

  void solve_on_elements() const {
    overlap_.extend_residual(step_, extended_, right_side_);
    step_.apply(kernels::fdm, extended_, {solution_},
                {right_side_, level_.eigenvectors, level_.inverse_eigenvalues});
  }

  void collect() const { overlap_.fold_into_result(step_, extended_, solution_); }

 private:
  Step& step_;
  const Level& level_;
  Space extended_;
  Overlap& overlap_;
  void* right_side_;
  void* solution_;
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
  const Smoother smoother(step, multigrid.middle, of_middle_smoother);
  void* middle_r = smoother.residual();
  void* middle_e = smoother.result();
  void* coarse_r = step.work_array(coarse_residual, points_of(coarse));
  restrict_residual(step, multigrid.fine.space, r, middle, middle_r);
  step.mask(multigrid.middle.conditions, middle_r);
  restrict_residual(step, middle, middle_r, coarse, coarse_r);

  smoother.solve_on_elements();
  smoother.collect();
  step.join(middle, {middle_e});
  step.mask(multigrid.middle.conditions, middle_e);
  step.apply(kernels::multiply, middle, {middle_e}, {multigrid.middle.weight});

  step.apply({.op = &kernels::prolong, .lx = middle.lx, .lxd = coarse.lx}, middle, {middle_e},
             {solve_coarse(step, multigrid.coarse, multigrid.coarse_conditions, coarse_r,
                           of_coarse_solve)});
  return middle_e;
}

}  // namespace

bool can_precondition(Step& step, const Multigrid& multigrid) {
  return overlap_of(step, multigrid.fine).is_usable() &&
         overlap_of(step, multigrid.middle).is_usable();
}

// The fine level is bound by the memory and those below it by their launches, so they run side by
// side.
void precondition(Step& step, const Multigrid& multigrid, void* z, const void* r) {
  const Space& fine = multigrid.fine.space;
  const Space& middle = multigrid.middle.space;
  const Smoother smoother(step, multigrid.fine, of_fine_smoother);
  const auto finish_smoother = [&] { step.put_aside([&] { smoother.collect(); }); };

  // The lower levels wait for the smoother's copy of the residual only if that is masked.
  void* const conditions = multigrid.fine.conditions;
  if (conditions != nullptr) {
    step.copy(fine, smoother.residual(), r);
    step.mask(conditions, smoother.residual());
    r = smoother.residual();
  }
  step.split();
  step.put_aside([&] {
    if (conditions == nullptr) step.copy(fine, smoother.residual(), r);
    smoother.solve_on_elements();
  });
  // An exchange with other ranks would hold the host back until the elements are solved.
  if (!step.has_other_ranks()) finish_smoother();
  const void* middle_e = correction_from_below(step, multigrid, r);
  if (step.has_other_ranks()) finish_smoother();
  step.merge();

  step.apply(
      {.op = &kernels::finish_multigrid, .lx = middle.lx, .lxd = fine.lx, .quadrature = Basis::gll},
      fine, {z},
      {middle_e, smoother.result(), step.state<MeanWeights>().of(step, multigrid.fine), fine.mult});
  step.join(fine, {z});
}

}  // namespace semtune::neko
