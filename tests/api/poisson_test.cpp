// The solver of the Poisson examples.
#include <valarray>

#include "../examples/poisson_problem.hpp"
#include "support/graph.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {

TAGGED_TEST_EVERYWHERE("Two solves give the same bits, and so does a graph of the iteration",
                       same_solves, "[unsanitized]") {
  box.set("SEMTUNE_MODE", "no-tune");
  constexpr int lx = 4;
  const DeformedBox mesh(lx, 2, {0, 1, 2, 3, 4, 5, 6, 7});
  const Numbering numbering(lx, mesh.elements, mesh.ids);
  const PoissonProblem problem(mesh, numbering);
  const Plan laplacian =
      tune_or_load(lx, Options().op(laplacian_with_energy()).numbering(numbering));
  ConjugateGradients solver(
      numbering, lx, mesh.elements, problem.inverse_diagonal,
      [&, &g = problem.g](const Vector& p, Vector& w, double* pw, void* stream) {
        laplacian.apply(mesh.elements, {w, pw}, {p, g[0], g[1], g[2], g[3], g[4], g[5]}, stream);
      });
  const auto after = [&](const std::function<void()>& iterations) {
    solver.start(problem.guess, problem.scaled_load);
    iterations();
    return solver.solution();
  };
  const auto six_iterations = [&] {
    for (int n = 0; n < 3; ++n) solver.iterate_twice();
  };
  const std::vector<double> first = after(six_iterations);
  CHECK(problem.largest_error(first) < problem.largest_error(problem.guess) / 2);
  CHECK(after(six_iterations) == first);
  if (laplacian.backend() == "cpu") return;
  CHECK(after([&] {
          replay_as_graph(laplacian, 3, [&](void* stream) { solver.iterate_twice(stream); });
        }) == first);
}

TEST_CASE("The examples' solver gives a solution at any scale, or else says why not") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  constexpr int lx = 4;
  const DeformedBox mesh(lx, 2, {0, 1, 2, 3, 4, 5, 6, 7}, true);
  const Numbering numbering(lx, mesh.elements, mesh.ids);
  const PoissonProblem problem(mesh, numbering);
  const Plan laplacian =
      tune_or_load(lx, Options().op(laplacian_with_energy()).numbering(numbering));
  double sign = 1;
  ConjugateGradients solver(
      numbering, lx, mesh.elements, problem.inverse_diagonal,
      [&, &g = problem.g](const Vector& p, Vector& w, double* pw, void* /*stream*/) {
        laplacian.apply(mesh.elements, {w, pw}, {p, g[0], g[1], g[2], g[3], g[4], g[5]});
        *pw *= sign;
      });
  const auto solve = [&](const std::valarray<double>& load) {
    const std::vector<double> u = solver.solve(problem.guess, {std::begin(load), std::end(load)});
    return std::valarray<double>(u.data(), u.size());
  };
  // A periodic box has a solution only if its load adds up to zero.
  std::valarray<double> load(problem.scaled_load.data(), problem.scaled_load.size());
  CHECK_THROWS_WITH(solve(load), CONTAINS("the solve has"));
  const std::valarray<double> inverse(problem.inverse_diagonal.data(), load.size());
  load -= std::valarray<double>(load / inverse).sum() / std::valarray<double>(1.0 / inverse).sum();
  const std::valarray<double> u = solve(load);
  CHECK((std::abs(u).max() > 0.1 && std::abs(u).max() < 1));
  CHECK(std::abs(solve(1e-15 * load) / 1e-15 - u).max() < 1e-10);
  CHECK(std::abs(solve(0.0 * load)).max() == 0);
  CHECK_THROWS_WITH(solve(1e-200 * load), CONTAINS("too small"));

  solver.start(problem.guess, {std::begin(load), std::end(load)});
  for (int n = 0; n < 500; ++n) solver.iterate_twice();
  CHECK(solver.solution() == std::vector(std::begin(u), std::end(u)));

  sign = -1;
  CHECK_THROWS_WITH(solve(load), CONTAINS("broken down"));
  sign = 1;
  load[5] = NAN;
  CHECK_THROWS_WITH(solve(load), CONTAINS("broken down"));
}

}  // namespace semtune::test
