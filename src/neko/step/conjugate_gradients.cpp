#include "neko/step/conjugate_gradients.hpp"

#include <cmath>

namespace semtune::neko {
namespace {

using namespace core;

constexpr int most_systems = 3;
constexpr int iterations_between_waits = 10;

// Holds a system's sums after one iteration.
struct Sums {
  double rr, rz;
};

// Lays out the scalars on the device. An iteration reads the sums of the two before it.
struct Scalars {
  static constexpr int rows = iterations_between_waits + 2;

  std::array<double, most_systems> pw;
  std::array<std::array<Sums, most_systems>, rows> history;

  auto& after(int iteration) { return history[iteration % rows]; }
};

// Holds the vectors of a system that has not converged yet.
struct Unsolved {
  int number;
  System* system;
  void *r, *p, *w;
};

// Holds the state of one call of `solve`.
class Iteration {
 public:
  Iteration(Step& step, const Solver& solver, std::span<System> systems)
      : step_(step),
        solver_(solver),
        space_(solver.space),
        small_enough_(solver.tolerance * solver.tolerance * space_.volume),
        on_device_(reinterpret_cast<Scalars*>(step.scalars(sizeof(Scalars) / sizeof(double)))) {
    const auto array = [&](int number) { return step.work_array(number, points_of(space_)); };
    for (int n = 0; n < std::ssize(systems); ++n)
      unsolved_.push_back({n, &systems[n], array(3 * n), array(3 * n + 1), array(3 * n + 2)});
  }

  [[nodiscard]] bool is_done() const { return unsolved_.empty(); }

  void start() {
    for (const Unsolved& one : unsolved_) {
      Sums& sums = on_device_->after(0)[one.number];
      step_.apply("neko_cg_start", space_, {one.p, &sums.rr, &sums.rz},
                  {one.system->f, solver_.inverse_diagonal, space_.mult});
    }
    sum_over_ranks(on_device_->after(0));
    Scalars scalars = read(*on_device_);
    std::erase_if(unsolved_, [&](const Unsolved& one) {
      System& system = *one.system;
      system.first_residual = system.last_residual = norm_of(scalars.after(0)[one.number]);
      // Unless the residual is next to zero, Neko takes one iteration whatever the tolerance.
      const bool is_zero = system.first_residual < epsilon(step_.precision());
      system.iterations = is_zero ? 0 : solver_.most_iterations + 1;
      if (is_zero || solver_.most_iterations < 1) step_.clear(space_, system.x);
      return is_zero;
    });
  }

  // Iterations count from 1.
  void take(int iteration) {
    if (iteration > 1) turn_directions(iteration);
    apply_operator();
    for (const Unsolved& one : unsolved_) {
      step_.join(space_, one.w);
      step_.neko().mask(one.system->conditions, one.w);
      step_.apply("dot3", space_, {&on_device_->pw[one.number]}, {one.w, space_.mult, one.p});
    }
    sum_over_ranks(on_device_->pw);
    for (const Unsolved& one : unsolved_) update(one, iteration);
    sum_over_ranks(on_device_->after(iteration));
  }

  // Waits for the residuals of these iterations, and drops the systems that have converged.
  void look_at(int first, int last) {
    Scalars scalars = read(*on_device_);
    std::erase_if(unsolved_, [&](const Unsolved& one) {
      for (int iteration = first; iteration <= last; ++iteration) {
        const Sums& sums = scalars.after(iteration)[one.number];
        one.system->last_residual = norm_of(sums);
        if (sums.rr < small_enough_) {
          one.system->iterations = iteration;
          return true;
        }
      }
      return false;
    });
  }

 private:
  [[nodiscard]] double norm_of(const Sums& sums) const {
    return std::sqrt(sums.rr / space_.volume);
  }

  void turn_directions(int iteration) {
    for (const Unsolved& one : unsolved_) {
      step_.apply(
          "neko_cg_direction", space_, {one.p},
          {one.r, solver_.inverse_diagonal, &on_device_->after(iteration - 1)[one.number].rz,
           &on_device_->after(iteration - 2)[one.number].rz});
    }
  }

  void apply_operator() {
    const bool has_mass = space_.h2 != nullptr;
    const Inputs coefficients = has_mass ? inputs_from(space_.h1, space_.g, space_.h2, space_.mass)
                                         : inputs_from(space_.h1, space_.g);
    const std::vector<Unsolved>& all = unsolved_;
    if (all.size() == most_systems) {
      step_.apply(has_mass ? "neko_helmholtz_vector" : "ax_helm_vector", space_,
                  {all[0].w, all[1].w, all[2].w},
                  inputs_from(all[0].p, all[1].p, all[2].p, coefficients));
      return;
    }
    for (const Unsolved& one : all)
      step_.apply(has_mass ? "ax_helm_mass" : "ax_helm", space_, {one.w},
                  inputs_from(one.p, coefficients));
  }

  void update(const Unsolved& one, int iteration) {
    const Sums& before = on_device_->after(iteration - 1)[one.number];
    Sums& sums = on_device_->after(iteration)[one.number];
    const Outputs outputs{one.system->x, one.r, &sums.rr, &sums.rz};
    const Inputs inputs{one.p,       one.w,      solver_.inverse_diagonal,
                        space_.mult, &before.rz, &on_device_->pw[one.number]};
    if (iteration == 1) {
      step_.apply("neko_cg_first_update", space_, outputs, inputs_from(one.system->f, inputs));
    } else {
      step_.apply("neko_cg_update", space_, outputs,
                  inputs_from(inputs, &before.rr, &small_enough_));
    }
  }

  template <class Values>
  [[nodiscard]] Values read(const Values& on_device) const {
    Values values{};
    step_.device().copy(&values, &on_device, sizeof(Values), Direction::to_host, step_.stream());
    step_.device().synchronize(step_.stream());
    return values;
  }

  // The other systems' places are set to zero, so that they cannot grow with each sum.
  template <class Value>
  void sum_over_ranks(std::array<Value, most_systems>& on_device) const {
    if (step_.neko().sum_over_ranks == nullptr) return;
    const std::array<Value, most_systems> own = read(on_device);
    std::array<Value, most_systems> sums{};
    for (const Unsolved& one : unsolved_) sums[one.number] = own[one.number];
    step_.neko().sum_over_ranks(reinterpret_cast<double*>(sums.data()),
                                sizeof(sums) / sizeof(double));
    step_.device().copy(&on_device, &sums, sizeof(sums), Direction::to_device, step_.stream());
    step_.device().synchronize(step_.stream());
  }

  Step& step_;
  const Solver& solver_;
  const Space& space_;
  double small_enough_;
  Scalars* on_device_;  // the host only takes addresses in it
  std::vector<Unsolved> unsolved_;
};

}  // namespace

void solve(Step& step, const Solver& solver, std::span<System> systems, Watch watch) {
  if (systems.size() > most_systems)
    fail(SEMTUNE_BAD_ARGUMENT, "there are over {} systems", most_systems);
  // On several ranks each sum passes through the host anyway.
  const bool is_seldom = watch == Watch::seldom && step.neko().sum_over_ranks == nullptr;
  const int batch = is_seldom ? iterations_between_waits : 1;
  Iteration iteration(step, solver, systems);
  iteration.start();
  for (int first = 1; first <= solver.most_iterations && !iteration.is_done(); first += batch) {
    const int last = std::min(first + batch - 1, solver.most_iterations);
    for (int number = first; number <= last; ++number) iteration.take(number);
    iteration.look_at(first, last);
  }
}

}  // namespace semtune::neko
