// Solves a Poisson problem on a deformed box, on the GPU if there is one, and prints how the error
// falls with lx.
#include <cstdio>
#include <iostream>

#include "poisson_problem.hpp"

namespace {

double solve_and_measure_error(int lx) {
  const DeformedBox box(lx, 2, {0, 1, 2, 3, 4, 5, 6, 7});
  const semtune::Numbering numbering(lx, box.elements, box.ids);
  const PoissonProblem problem(box, numbering);

  const semtune::Plan laplacian = semtune::tune_or_load(
      lx, semtune::Options().op(laplacian_with_energy()).numbering(numbering));
  const auto matrix = [&, &g = problem.g](const Vector& p, Vector& w, double* pw, void* stream) {
    laplacian.apply(box.elements, {w, pw}, {p, g[0], g[1], g[2], g[3], g[4], g[5]}, stream);
  };
  ConjugateGradients solver(numbering, lx, box.elements, problem.inverse_diagonal, matrix);
  return problem.largest_error(problem.solve_with(solver));
}

}  // namespace

int main() try {
  for (const int lx : {3, 6, 9, 12})
    std::printf("lx %2d  largest error %.1e\n", lx, solve_and_measure_error(lx));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
