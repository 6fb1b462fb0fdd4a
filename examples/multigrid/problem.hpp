// The data of the problem, which are made so that its solution is sin(x + 2y + 3z).
#pragma once

#include <cmath>

#include "matrix.hpp"

namespace multigrid {

struct Problem {
  std::vector<double> exact, guess, load;

  explicit Problem(Matrix& matrix) {
    Space& space = matrix.space;
    const std::vector<double> x = matrix.x.to_host();
    const std::vector<double> mass = matrix.mass.to_host();
    std::vector<double> gradient;
    for (std::size_t n = 0; n < mass.size(); ++n) {
      const double phase = x[3 * n] + 2 * x[3 * n + 1] + 3 * x[3 * n + 2];
      exact.push_back(std::sin(phase));
      for (const int k : {1, 2, 3}) gradient.push_back(k * std::cos(phase));
      guess.push_back(matrix.is_dirichlet[n] ? exact[n] : 0);
      load.push_back(mass[n] * 14 * exact[n]);
    }

    // The Robin faces add the integral of what is given there, which is ∂u/∂n + u.
    Vector b = space.on_device(load);
    space.plan(Space::untuned().op(operators::outflow()).numbering(matrix.robin_faces))
        .apply(matrix.robin_faces.elements(), {b}, {space.on_device(gradient), matrix.x});
    matrix.add_robin_term(b, space.on_device(exact));
    space.sum_over_ranks(b);
    load = b.to_host();
  }

  [[nodiscard]] double largest_error(const Space& space, const std::vector<double>& u) const {
    double largest = 0;
    for (std::size_t n = 0; n < u.size(); ++n)
      largest = std::max(largest, std::abs(u[n] - exact[n]));
    return space.over_ranks(MPI_MAX, largest);
  }
};

}  // namespace multigrid
