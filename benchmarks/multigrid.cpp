// Times the examples' p-multigrid against their fused Jacobi CG, on one problem and to one
// residual.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>
#include <numeric>

#include "multigrid/problem.hpp"
#include "multigrid/v_cycle.hpp"
#include "poisson_problem.hpp"
#include "timing.hpp"

namespace {

constexpr double tolerance = 1e-8;

multigrid::Mesh mesh_of(const DeformedBox& box) {
  const int lx = box.lx;
  multigrid::Mesh mesh;
  mesh.lx = lx;
  for (std::size_t first = 0; first < box.ids.size(); first += lx * lx * lx) {
    for (const int layer : {0, lx * lx}) {
      for (const int corner : {0, 1, lx + 1, lx})
        mesh.vertices.push_back(box.ids[first + (lx - 1) * (layer + corner)]);
    }
  }
  for (std::size_t q = 0; q < box.ids.size(); ++q) {
    for (const std::vector<double>& x : box.coordinates) mesh.coordinates.push_back(x[q]);
  }
  mesh.dirichlet_faces =
      semtune::Numbering::from_vertices(2, mesh.vertices, semtune::VertexOrder::vtk)
          .boundary_faces();
  return mesh;
}

struct Result {
  int iterations = 0;
  double seconds = 0, error = 0;
};

// `solve` gives the seconds that it took. The median of three leaves out a slow first one.
double median_of(const std::function<double()>& solve) {
  std::array<double, 3> seconds{solve(), solve(), solve()};
  std::ranges::sort(seconds);
  return seconds[1];
}

// Its time leaves out its start and the check of its true residual, which copy through the host.
Result with_jacobi(const DeformedBox& box) {
  const semtune::Numbering numbering(box.lx, box.elements, box.ids);
  const PoissonProblem problem(box, numbering);
  const semtune::Plan laplacian = semtune::tune_or_load(
      box.lx, semtune::Options().op(laplacian_with_energy()).numbering(numbering));
  ConjugateGradients solver(
      numbering, box.lx, box.elements, problem.inverse_diagonal,
      [&, &g = problem.g](const Vector& p, Vector& w, double* pw, void* stream) {
        laplacian.apply(box.elements, {w, pw}, {p, g[0], g[1], g[2], g[3], g[4], g[5]}, stream);
      });
  Result result;
  solver.start(problem.guess, problem.scaled_load, tolerance);
  for (; !solver.has_converged(); result.iterations += 2) {
    if (result.iterations > 100'000) throw std::runtime_error("Jacobi CG has not converged");
    solver.iterate_twice();
  }
  // With its iterations known, it need not wait for the host.
  result.seconds = median_of([&] {
    solver.start(problem.guess, problem.scaled_load, tolerance);
    const Clock::time_point start = Clock::now();
    for (int done = 0; done < result.iterations; done += 2) solver.iterate_twice();
    if (!solver.has_converged()) throw std::runtime_error("Jacobi CG has not repeated itself");
    return seconds_since(start);
  });
  result.error = problem.largest_error(solver.solution());
  return result;
}

// Its time is that of the whole solve, with the first residual and the check of the true one.
Result with_multigrid(const DeformedBox& box) {
  multigrid::VCycle cycle(MPI_COMM_SELF, mesh_of(box), box.lx);
  multigrid::Matrix& matrix = cycle.matrix();
  const multigrid::Problem problem(matrix);
  multigrid::Krylov solver(matrix, [&](Vector& z, const Vector& r) { cycle.apply(z, r); });
  const Vector load = matrix.space.on_device(problem.load);
  Vector u = matrix.space.zeros();
  Result result;
  result.seconds = median_of([&] {
    u.assign(problem.guess);
    const Clock::time_point start = Clock::now();
    result.iterations = solver.solve(u, load, tolerance);
    return seconds_since(start);
  });
  result.error = problem.largest_error(matrix.space, u.to_host());
  return result;
}

void compare(int lx, int across) {
  std::vector<int> cells(across * across * across);
  std::iota(cells.begin(), cells.end(), 0);
  const DeformedBox box(lx, across, cells);
  std::printf("%zu elements at lx %d, to a residual of %.0e, without set-up\n", cells.size(), lx,
              tolerance);
  const auto seconds_of = [](const char* name, const Result& result) {
    std::printf("%-12s %5d iterations %10.1f ms  largest error %.1e\n", name, result.iterations,
                1e3 * result.seconds, result.error);
    std::fflush(stdout);
    return result.seconds;
  };
  const double jacobi = seconds_of("Jacobi CG", with_jacobi(box));
  const double multigrid = seconds_of("p-multigrid", with_multigrid(box));
  std::printf("Jacobi CG takes %.2f times as long\n", jacobi / multigrid);
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Times a p-multigrid against Jacobi CG, on a deformed box with u given around it");
  int lx = 8;
  int across = 32;
  app.add_option("--lx", lx, "The nodes along an element")->check(CLI::Range(3, 24));
  app.add_option("--across", across, "The elements along the box")->check(CLI::Range(1, 128));
  CLI11_PARSE(app, argc, argv);
  MPI_Init(nullptr, nullptr);
  compare(lx, across);
  MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
