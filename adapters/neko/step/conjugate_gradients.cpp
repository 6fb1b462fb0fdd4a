#include "neko/step/conjugate_gradients.hpp"

#include <cmath>

#include "neko/step/nodes.hpp"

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

// Holds the vectors of a system that has not converged yet. The last has a value per point.
struct Unsolved {
  int number;
  System* system;
  void *x, *z, *p, *w;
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
        nodes_(step.state<ByTables<Nodes>>().of(step, space_)),
        inverse_diagonal_(step.work_array(0, nodes_.count())),
        weight_(step.work_array(1, nodes_.count())),
        limits_(limits_of(solver, step.precision())),
        on_device_(&step.state<Scalars<SolverNumbers>>().on_device()),
        on_host_(&step.state<Scalars<SolverNumbers>>().on_host()) {
    for (int n = 0; n < std::ssize(systems); ++n) {
      const auto per_node = [&](int number) {
        return step.work_array(2 + 3 * n + number, nodes_.count());
      };
      // The solution's own array is free until the system is solved.
      unsolved_.push_back({n, &systems[n], per_node(0), per_node(1), per_node(2), systems[n].x});
    }
  }

  [[nodiscard]] bool is_done() const { return unsolved_.empty(); }

  void start() {
    for (const Batch batch : batches()) {
      apply(
          batch.size() == 1 ? kernels::cg_start : kernels::cg_start_three,
          outputs_from(each(batch, &Unsolved::p), inverse_diagonal_, weight_, sums_after(0, batch)),
          inputs_from(right_sides(batch), solver_.inverse_diagonal, space_.mult, nodes_.shares()));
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
    for (const Batch batch : batches()) apply_operator(batch);
    nodes_.join_the_rest(step_, space_, each(unsolved_, &Unsolved::w));
    // Neko's conditions mark all the points of a node, so they can come before the sum.
    for (const Unsolved& one : unsolved_) step_.mask(one.system->conditions, one.w);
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
      if (has_converged || iteration == solver_.most_iterations)
        apply(kernels::scatter, {one.system->x}, {one.x});
      return has_converged;
    });
  }

 private:
  void apply(const Operation& op, const Outputs& outputs, Inputs inputs) const {
    nodes_.plans().apply(step_, op, space_, outputs, std::move(inputs));
  }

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
      apply(batch.size() == 1 ? kernels::cg_direction : kernels::cg_direction_three,
            each(batch, &Unsolved::p),
            inputs_from(each(batch, &Unsolved::z), sum_after(iteration - 1, batch, &Sums::rz),
                        sum_after(iteration - 2, batch, &Sums::rz)));
    }
  }

  [[nodiscard]] Outputs energies(Batch batch) const {
    return each(batch, [&](const Unsolved& one) { return &on_device_->pw[one.number]; });
  }

  // It also finds the products of the directions and their results.
  void apply_operator(Batch batch) {
    const Uniform& uniform = solver_.uniform;
    if (uniform.is_known != 0) {
      return apply(batch.size() == 1 ? kernels::helmholtz_one : kernels::helmholtz_three,
                   outputs_from(each(batch, &Unsolved::w), energies(batch)),
                   inputs_from(each(batch, &Unsolved::p), &uniform.h1, &uniform.h2));
    }
    const double with_mass = space_.h2 != nullptr ? 1 : 0;
    for (const Unsolved& one : batch) {
      apply(kernels::helmholtz_varying, {one.w, &on_device_->pw[one.number]},
            {one.p, space_.h1, space_.h2 != nullptr ? space_.h2 : space_.h1, &with_mass});
    }
  }

  void update(Batch batch, int iteration) {
    const Operation& first =
        batch.size() == 1 ? kernels::cg_first_update : kernels::cg_first_update_three;
    const Operation& later = batch.size() == 1 ? kernels::cg_update : kernels::cg_update_three;
    apply(iteration == 1 ? first : later,
          outputs_from(each(batch, &Unsolved::x), each(batch, &Unsolved::z),
                       sums_after(iteration, batch)),
          inputs_from(each(batch, &Unsolved::w), each(batch, &Unsolved::p), inverse_diagonal_,
                      weight_, sum_after(iteration - 1, batch, &Sums::rz), energies(batch)));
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
  Nodes& nodes_;
  void* inverse_diagonal_;
  void* weight_;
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
