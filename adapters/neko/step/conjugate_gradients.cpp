#include "neko/step/conjugate_gradients.hpp"

#include <cmath>

namespace semtune::neko {
namespace {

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

static_assert(sizeof(Scalars) <= Step::scalar_bytes);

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
        on_device_(static_cast<Scalars*>(step.scalars_on_device())),
        on_host_(static_cast<Scalars*>(step.scalars_on_host())) {
    const auto array = [&](int number) { return step.work_array(number, points_of(space_)); };
    for (int n = 0; n < std::ssize(systems); ++n)
      unsolved_.push_back({n, &systems[n], array(3 * n), array(3 * n + 1), array(3 * n + 2)});
  }

  [[nodiscard]] bool is_done() const { return unsolved_.empty(); }

  void start() {
    for (const Unsolved& one : unsolved_) {
      Sums& sums = on_device_->after(0)[one.number];
      step_.apply(kernels::cg_start, space_, {one.p, &sums.rr, &sums.rz},
                  {one.system->f, solver_.inverse_diagonal, space_.mult});
    }
    sum_over_ranks(on_device_->after(0), on_host_->after(0));
    bring_scalars_to_host();
    std::erase_if(unsolved_, [&](const Unsolved& one) {
      System& system = *one.system;
      system.first_residual = system.last_residual = norm_of(on_host_->after(0)[one.number]);
      // Unless the residual is next to zero, Neko takes one iteration whatever the tolerance.
      const bool is_zero = system.first_residual < epsilon(step_.precision());
      system.iterations = is_zero ? 0 : solver_.most_iterations + 1;
      if (is_zero || solver_.most_iterations < 1) step_.clear(space_, system.x);
      return is_zero;
    });
  }

  // Iterations count from 1. Each adds over the ranks twice, for all its systems together.
  void take(int iteration) {
    if (iteration > 1) turn_directions(iteration);
    apply_operator();
    Outputs products;
    for (const Unsolved& one : unsolved_) products.push_back(one.w);
    step_.join(space_, products);
    for (const Unsolved& one : unsolved_) {
      step_.mask(one.system->conditions, one.w);
      step_.apply(kernels::dot3, space_, {&on_device_->pw[one.number]},
                  {one.w, space_.mult, one.p});
    }
    sum_over_ranks(on_device_->pw, on_host_->pw);
    for (const Unsolved& one : unsolved_) update(one, iteration);
    sum_over_ranks(on_device_->after(iteration), on_host_->after(iteration));
  }

  // Waits for the residuals of these iterations, and drops the systems that have converged.
  void look_at(int first, int last) {
    bring_scalars_to_host();
    std::erase_if(unsolved_, [&](const Unsolved& one) {
      for (int iteration = first; iteration <= last; ++iteration) {
        const Sums& sums = on_host_->after(iteration)[one.number];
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
          kernels::cg_direction, space_, {one.p},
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
      step_.apply(has_mass ? kernels::helmholtz_vector : kernels::ax_helm_vector, space_,
                  {all[0].w, all[1].w, all[2].w},
                  inputs_from(all[0].p, all[1].p, all[2].p, coefficients));
      return;
    }
    for (const Unsolved& one : all)
      step_.apply(has_mass ? kernels::ax_helm_mass : kernels::ax_helm, space_, {one.w},
                  inputs_from(one.p, coefficients));
  }

  void update(const Unsolved& one, int iteration) {
    const Sums& before = on_device_->after(iteration - 1)[one.number];
    Sums& sums = on_device_->after(iteration)[one.number];
    const Outputs outputs{one.system->x, one.r, &sums.rr, &sums.rz};
    const Inputs inputs{one.p,       one.w,      solver_.inverse_diagonal,
                        space_.mult, &before.rz, &on_device_->pw[one.number]};
    if (iteration == 1) {
      step_.apply(kernels::cg_first_update, space_, outputs, inputs_from(one.system->f, inputs));
    } else {
      step_.apply(kernels::cg_update, space_, outputs,
                  inputs_from(inputs, &before.rr, &small_enough_));
    }
  }

  void bring_scalars_to_host() const {
    if (step_.sums_pass_through_host()) return;
    step_.device().copy(on_host_, on_device_, sizeof(Scalars), Direction::to_host, step_.stream());
    step_.device().synchronize(step_.stream());
  }

  // It takes the places from the first unsolved system to the last. One that lies between those is
  // set to zero, so that it cannot grow with each sum.
  template <class Value>
  void sum_over_ranks(std::array<Value, most_systems>& on_device,
                      std::array<Value, most_systems>& on_host) const {
    if (step_.neko().sum_over_ranks == nullptr) return;
    const int first = unsolved_.front().number;
    const int places = unsolved_.back().number - first + 1;
    if (places > std::ssize(unsolved_))
      step_.device().fill(&on_device[first + 1], 0, sizeof(Value), step_.stream());
    step_.sum_over_ranks(&on_device[first], &on_host[first], places * sizeof(Value));
  }

  Step& step_;
  const Solver& solver_;
  const Space& space_;
  double small_enough_;
  Scalars* on_device_;  // the host only takes addresses in it
  Scalars* on_host_;
  std::vector<Unsolved> unsolved_;
};

}  // namespace

void solve(Step& step, const Solver& solver, std::span<System> systems, Watch watch) {
  if (systems.empty() || systems.size() > most_systems)
    fail(SEMTUNE_BAD_ARGUMENT, "there must be from 1 to {} systems", most_systems);
  // If each sum passes through the host anyway, looking at it costs nothing.
  const bool is_seldom = watch == Watch::seldom && !step.sums_pass_through_host();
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
