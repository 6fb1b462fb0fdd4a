// Sets up -∇²u = 14 sin(x + 2y + 3z) from nothing but a mesh's coordinates and ids. The solution is
// that sine, and is given on the boundary.
#pragma once

#include "conjugate_gradients.hpp"
#include "deformed_box.hpp"

struct PoissonProblem {
  std::vector<Vector> g;  // g11, g22, g33, g12, g13 and g23, at each point
  // These have one value per node.
  std::vector<double> exact, guess, inverse_diagonal, scaled_load;

  PoissonProblem(const DeformedBox& box, const semtune::Numbering& numbering) {
    // These kernels run once, so they are not worth tuning.
    const auto plan_for = [&](const char* op) {
      return semtune::tune_or_load(
          box.lx, semtune::Options().op(op).numbering(numbering).mode(semtune::Mode::no_tune));
    };
    const semtune::Plan geometry = plan_for("geometry");
    const semtune::Plan gather = plan_for("gather");
    const std::size_t points = box.ids.size();
    const auto& [x, y, z] = box.coordinates;
    std::vector<Vector> a;
    a.reserve(17);
    for (int n = 0; n < 17; ++n) a.emplace_back(geometry, points);
    geometry.apply(box.elements,
                   {a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                    a[13], a[14], a[15], a[16]},
                   {Vector(geometry, x), Vector(geometry, y), Vector(geometry, z)});
    const Vector& mass = a[10];
    g.assign(std::make_move_iterator(a.begin() + 11), std::make_move_iterator(a.end()));

    Vector at_nodes(gather, numbering.nodes());
    const auto assembled = [&](const Vector& at_points) {
      gather.apply(box.elements, {at_nodes}, {at_points});
      return at_nodes.to_host();
    };
    Vector diagonal(geometry, points);
    plan_for("ax_diagonal")
        .apply(box.elements, {diagonal},
               {Vector(geometry, points, 1.0), g[0], g[1], g[2], g[3], g[4], g[5]});
    inverse_diagonal = assembled(diagonal);
    scaled_load = assembled(mass);

    exact.resize(numbering.nodes());
    std::vector<bool> is_given(exact.size());
    const std::vector<std::int64_t> node = numbering.node_of_point();
    for (std::size_t q = 0; q < points; ++q) {
      exact[node[q]] = std::sin(x[q] + 2 * y[q] + 3 * z[q]);
      is_given[node[q]] = box.on_boundary[q];
    }
    for (std::size_t n = 0; n < exact.size(); ++n) {
      guess.push_back(is_given[n] ? exact[n] : 0);
      inverse_diagonal[n] = is_given[n] ? 0 : 1 / inverse_diagonal[n];
      scaled_load[n] *= 14 * exact[n] * inverse_diagonal[n];
    }
  }

  [[nodiscard]] std::vector<double> solve_with(ConjugateGradients& solver) const {
    return solver.solve(guess, scaled_load);
  }

  [[nodiscard]] double largest_error(const std::vector<double>& solution) const {
    double largest = 0;
    for (std::size_t n = 0; n < exact.size(); ++n) {
      const double error = std::abs(solution[n] - exact[n]);
      if (std::isnan(error) || error > largest) largest = error;
    }
    return largest;
  }
};
