#include "neko/step/projection.hpp"

#include <cmath>
#include <numeric>

namespace semtune::neko {
namespace {

using Row = std::array<double, longest_list>;

// Lays out the numbers of up to three systems.
struct ProjectionNumbers {
  // The kernels leave these, and they are added over the ranks together.
  struct Products {
    double of_right_side;
    Row with_solutions;
  };
  Three<Products> products;
  // The second row is the first one negated. Both have the precision of the arrays.
  Three<std::array<Row, 2>> weights;
};

const Scalars<ProjectionNumbers>& numbers_of(Step& step) {
  return step.state<Scalars<ProjectionNumbers>>();
}

void multiply_with_solutions(Step& step, const Space& space, const StoredSolutions& projection,
                             std::size_t system, const void* array, double count) {
  step.apply(kernels::dot_many, space,
             {numbers_of(step).on_device().products.at(system).with_solutions.data()},
             {array, space.mult, projection.solutions_on_device, &count});
}

// Places that no kernel writes would grow with each sum over the ranks.
void clear_products(Step& step) {
  if (!step.has_other_ranks()) return;
  auto& products = numbers_of(step).on_device().products;
  step.device().fill(&products, 0, sizeof(products), step.stream());
}

const auto& wait_for_products(Step& step, std::size_t systems) {
  auto& on_device = numbers_of(step).on_device().products;
  auto& on_host = numbers_of(step).on_host().products;
  step.sum_over_ranks(&on_device, &on_host, systems * sizeof(on_host[0]));
  step.bring_to_host(&on_device, &on_host, systems * sizeof(on_host[0]));
  return on_host;
}

double* row_of_factor(const StoredSolutions& projection, int row) {
  return projection.factor + std::ptrdiff_t{row} * projection.room;
}

Values divided_by_factor(const StoredSolutions& projection, const Row& products) {
  Values result(products.data(), projection.count);
  for (int n = 0; n < projection.count; ++n) {
    const double* row = row_of_factor(projection, n);
    result[n] = (result[n] - std::inner_product(row, row + n, &result[0], 0.0)) / row[n];
  }
  return result;
}

Values weights_for(const StoredSolutions& projection, const Row& products) {
  Values weights = divided_by_factor(projection, products);
  for (int n = projection.count - 1; n >= 0; --n) {
    const double* row = row_of_factor(projection, n);
    weights[n] /= row[n];
    for (int k = 0; k < n; ++k) weights[k] -= row[k] * weights[n];
  }
  return weights;
}

// A solution that is zero, or nearly a sum of the others, would only make the weights large.
void keep_if_new(StoredSolutions& projection, const Row& products, Precision precision) {
  const Values row = divided_by_factor(projection, products);
  const double whole = products.at(projection.count);
  const double fresh =
      whole - std::inner_product(std::begin(row), std::end(row), std::begin(row), 0.0);
  if (!std::isfinite(fresh) || fresh <= std::cbrt(epsilon(precision)) * std::abs(whole)) return;
  *std::ranges::copy(row, row_of_factor(projection, projection.count)).out = std::sqrt(fresh);
  ++projection.count;
}

void add_weighted(Step& step, const Space& space, void* array, const Row& weights, const void* list,
                  double count) {
  if (count > 0) step.apply(kernels::axpy_many, space, {array}, {weights.data(), list, &count});
}

void add_guess(Step& step, const Space& space, const StoredSolutions& projection,
               std::size_t system, void* array) {
  add_weighted(step, space, array, numbers_of(step).on_device().weights.at(system)[0],
               projection.solutions_on_device, projection.count);
}

}  // namespace

void weigh_solutions(Step& step, const Space& space, std::span<StoredSolutions> projections) {
  const Scalars<ProjectionNumbers>& numbers = numbers_of(step);
  clear_products(step);
  for (std::size_t n = 0; const StoredSolutions& one : projections) {
    // Neko's log shows this norm.
    step.apply(kernels::dot3, space, {&numbers.on_device().products.at(n).of_right_side},
               {one.f, space.mult, one.f});
    multiply_with_solutions(step, space, one, n++, one.f, one.count);
  }
  const auto& products = wait_for_products(step, projections.size());
  auto& rows = numbers.on_host().weights;
  for (std::size_t n = 0; n < projections.size(); ++n) {
    projections[n].first_residual = std::sqrt(products.at(n).of_right_side / space.volume);
    const Values weights = weights_for(projections[n], products.at(n).with_solutions);
    store_reals(weights, rows.at(n)[0].data(), step.precision());
    store_reals(-weights, rows.at(n)[1].data(), step.precision());
  }
  step.device().copy(&numbers.on_device().weights, &rows, projections.size() * sizeof(rows[0]),
                     Direction::to_device, step.stream());
}

void project(Step& step, const Space& space, std::span<const StoredSolutions> projections) {
  for (std::size_t n = 0; const StoredSolutions& one : projections) {
    add_weighted(step, space, one.f, numbers_of(step).on_device().weights.at(n++)[1],
                 one.results_on_device, one.count);
  }
}

void form_guesses(Step& step, const Space& space, std::span<const StoredSolutions> projections) {
  for (std::size_t n = 0; const StoredSolutions& one : projections) {
    step.clear(space, one.guess);
    add_guess(step, space, one, n++, one.guess);
  }
}

void add_solutions(Step& step, const Space& space, const Uniform& uniform,
                   std::span<StoredSolutions> projections) {
  Inputs solutions;
  Outputs results;
  for (std::size_t n = 0; StoredSolutions & one : projections) {
    // As in Neko, a full space starts again from the whole solution.
    const bool is_full = one.count == one.room;
    if (!is_full) step.copy(space, one.solutions[one.count], one.x);
    add_guess(step, space, one, n++, one.x);
    if (is_full) step.copy(space, one.solutions[one.count = 0], one.x);
    solutions.push_back(one.solutions[one.count]);
    results.push_back(one.results[one.count]);
  }
  if (projections.size() == 1) {
    step.apply_stiffness(space, uniform, results[0], solutions[0]);
  } else {
    step.apply_with_geometry(kernels::helmholtz_vector, space, results,
                             inputs_from(solutions, &uniform.h1, &uniform.h2));
  }
  step.join(space, results);
  clear_products(step);
  for (std::size_t n = 0; n < projections.size(); ++n) {
    step.mask(projections[n].conditions, results[n]);
    multiply_with_solutions(step, space, projections[n], n, results[n], projections[n].count + 1);
  }
  const auto& products = wait_for_products(step, projections.size());
  for (std::size_t n = 0; StoredSolutions & one : projections)
    keep_if_new(one, products.at(n++).with_solutions, step.precision());
}

}  // namespace semtune::neko
