#include "neko/step/conjugate_gradients.hpp"

#include <cmath>

namespace semtune::neko {
namespace {

constexpr int most_systems = 3;

// Holds a system's sums after one iteration.
struct Sums {
  double rr, rz;
};

// Lays out the scalars on the device. An iteration reads the sums of the two before it.
struct SolverNumbers {
  static constexpr int rows = 3;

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

// Lists the systems that one kernel takes.
using Batch = std::span<const Unsolved>;

template <class AddressOf>
Outputs each(Batch batch, const AddressOf& address_of) {
  Outputs all;
  for (const Unsolved& one : batch) all.push_back(std::invoke(address_of, one));
  return all;
}

Inputs right_sides(Batch batch) {
  Inputs all;
  for (const Unsolved& one : batch) all.push_back(one.system->f);
  return all;
}

// Holds the state of one solve.
class Iteration {
 public:
  Iteration(Step& step, const Solver& solver, std::span<System> systems)
      : step_(step),
        solver_(solver),
        space_(solver.space),
        limits_(limits_of(solver, step.precision())),
        on_device_(&step.state<Scalars<SolverNumbers>>().on_device()),
        on_host_(&step.state<Scalars<SolverNumbers>>().on_host()) {
    const auto array = [&](int number) { return step.work_array(number, points_of(space_)); };
    for (int n = 0; n < std::ssize(systems); ++n)
      unsolved_.push_back({n, &systems[n], array(3 * n), array(3 * n + 1), array(3 * n + 2)});
  }

  [[nodiscard]] bool is_done() const { return unsolved_.empty(); }

  void start() {
    for (const Batch batch : batches()) {
      step_.apply(batch.size() == 1 ? kernels::cg_start : kernels::cg_start_three, space_,
                  outputs_from(each(batch, &Unsolved::p), sums_after(0, batch)),
                  inputs_from(right_sides(batch), solver_.inverse_diagonal, space_.mult));
    }
    sum_over_ranks(on_device_->after(0), on_host_->after(0));
  }

  // Waits for the first residuals, and drops the systems that have nothing to solve for.
  void look_at_start() {
    bring_scalars_to_host();
    std::erase_if(unsolved_, [&](const Unsolved& one) {
      System& system = *one.system;
      system.first_residual = system.last_residual = norm_of(on_host_->after(0)[one.number]);
      // Unless the residual is next to zero, Neko takes one iteration whatever the tolerance.
      const bool is_zero = on_host_->after(0)[one.number].rr < limits_.next_to_zero;
      system.iterations = is_zero ? 0 : solver_.most_iterations + 1;
      if (is_zero || solver_.most_iterations < 1) step_.clear(space_, system.x);
      return is_zero;
    });
  }

  // Iterations count from 1. Each adds over the ranks twice, for all its systems together.
  void take(int iteration) {
    if (iteration > 1) turn_directions(iteration);
    const bool has_energies = apply_operator();
    step_.join(space_, each(unsolved_, &Unsolved::w));
    for (const Unsolved& one : unsolved_) {
      step_.mask(one.system->conditions, one.w);
      if (!has_energies)
        step_.apply(kernels::dot3, space_, {&on_device_->pw[one.number]},
                    {one.w, space_.mult, one.p});
    }
    sum_over_ranks(on_device_->pw, on_host_->pw);
    for (const Batch batch : batches()) update(batch, iteration);
    sum_over_ranks(on_device_->after(iteration), on_host_->after(iteration));
  }

  // Waits for an iteration's residuals, and drops the systems that have converged.
  void look_at(int iteration) {
    bring_scalars_to_host();
    std::erase_if(unsolved_, [&](const Unsolved& one) {
      const Sums& sums = on_host_->after(iteration)[one.number];
      one.system->last_residual = norm_of(sums);
      const bool has_converged = sums.rr < limits_.small_enough;
      if (has_converged) one.system->iterations = iteration;
      return has_converged;
    });
  }

 private:
  [[nodiscard]] double norm_of(const Sums& sums) const {
    return std::sqrt(sums.rr / space_.volume);
  }

  // One kernel takes all three systems while all are unsolved, and else each has its own.
  [[nodiscard]] std::vector<Batch> batches() const {
    if (unsolved_.size() == most_systems) return {unsolved_};
    std::vector<Batch> alone;
    alone.reserve(unsolved_.size());
    for (const Unsolved& one : unsolved_) alone.emplace_back(&one, 1);
    return alone;
  }

  [[nodiscard]] Outputs sum_after(int iteration, Batch batch, double Sums::* sum) const {
    return each(batch, [&](const Unsolved& one) {
      return &(on_device_->after(iteration)[one.number].*sum);
    });
  }
  [[nodiscard]] Outputs sums_after(int iteration, Batch batch) const {
    return outputs_from(sum_after(iteration, batch, &Sums::rr),
                        sum_after(iteration, batch, &Sums::rz));
  }

  void turn_directions(int iteration) {
    for (const Batch batch : batches()) {
      step_.apply(batch.size() == 1 ? kernels::cg_direction : kernels::cg_direction_three, space_,
                  each(batch, &Unsolved::p),
                  inputs_from(each(batch, &Unsolved::r), solver_.inverse_diagonal,
                              sum_after(iteration - 1, batch, &Sums::rz),
                              sum_after(iteration - 2, batch, &Sums::rz)));
    }
  }

  // Returns whether it has also found the products of the directions and their results.
  bool apply_operator() {
    const bool has_mass = space_.h2 != nullptr;
    for (const Batch batch : batches()) {
      const Outputs w = each(batch, &Unsolved::w);
      const Inputs p = inputs_from(each(batch, &Unsolved::p));
      double* const energies = &on_device_->pw[batch.front().number];
      if (solver_.uniform.is_known != 0) {
        step_.apply_helmholtz(space_, solver_.uniform, w, p, energies);
      } else if (has_mass) {
        step_.apply(batch.size() == 1 ? kernels::ax_helm_mass : kernels::helmholtz_vector, space_,
                    w, inputs_from(p, space_.h1, space_.g, space_.h2, space_.mass));
      } else {
        for (std::size_t n = 0; n < batch.size(); ++n)
          step_.apply(kernels::ax_helm, space_, {w[n]}, inputs_from(p[n], space_.h1, space_.g));
      }
    }
    return solver_.uniform.is_known != 0;
  }

  void update(Batch batch, int iteration) {
    const bool is_first = iteration == 1;
    const Outputs outputs =
        outputs_from(each(batch, [](const Unsolved& one) { return one.system->x; }),
                     each(batch, &Unsolved::r), sums_after(iteration, batch));
    const Inputs inputs =
        inputs_from(is_first ? right_sides(batch) : Inputs(), each(batch, &Unsolved::p),
                    each(batch, &Unsolved::w), solver_.inverse_diagonal, space_.mult,
                    sum_after(iteration - 1, batch, &Sums::rz),
                    each(batch, [&](const Unsolved& one) { return &on_device_->pw[one.number]; }));
    if (batch.size() > 1) {
      step_.apply(is_first ? kernels::cg_first_update_three : kernels::cg_update_three, space_,
                  outputs, inputs);
    } else {
      step_.apply(is_first ? kernels::cg_first_update : kernels::cg_update, space_, outputs,
                  inputs);
    }
  }

  void bring_scalars_to_host() const {
    step_.bring_to_host(on_device_, on_host_, sizeof(SolverNumbers));
  }

  // It takes the places from the first unsolved system to the last. One that lies between those is
  // set to zero, so that it cannot grow with each sum.
  template <class Value>
  void sum_over_ranks(std::array<Value, most_systems>& on_device,
                      std::array<Value, most_systems>& on_host) const {
    if (!step_.has_other_ranks()) return;
    const int first = unsolved_.front().number;
    const int places = unsolved_.back().number - first + 1;
    if (places > std::ssize(unsolved_))
      step_.device().fill(&on_device[first + 1], 0, sizeof(Value), step_.stream());
    step_.sum_over_ranks(&on_device[first], &on_host[first], places * sizeof(Value));
  }

  Step& step_;
  const Solver& solver_;
  const Space& space_;
  Limits limits_;
  SolverNumbers* on_device_;  // the host only takes addresses in it
  SolverNumbers* on_host_;
  std::vector<Unsolved> unsolved_;
};

}  // namespace

Limits limits_of(const Solver& solver, Precision precision) {
  const auto squares = [&](double norm) { return norm * norm * solver.space.volume; };
  return {squares(epsilon(precision)), squares(std::max(solver.tolerance, epsilon(precision)))};
}

void solve(Step& step, const Solver& solver, std::span<System> systems) {
  if (systems.empty() || systems.size() > most_systems)
    fail(SEMTUNE_BAD_ARGUMENT, "there must be from 1 to {} systems", most_systems);
  Iteration iteration(step, solver, systems);
  iteration.start();
  iteration.look_at_start();
  for (int number = 1; number <= solver.most_iterations && !iteration.is_done(); ++number) {
    iteration.take(number);
    iteration.look_at(number);
  }
}

}  // namespace semtune::neko
