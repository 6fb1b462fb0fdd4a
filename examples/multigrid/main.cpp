// Solves a Poisson problem on a mesh from gmsh, by conjugate gradients with a p-multigrid, on any
// number of ranks: mpirun -n 3 example_multigrid pipe.msh 8 solution
// The physical surface "dirichlet" has u given, and the rest of the boundary has ∂u/∂n + u given.
#include <cstdio>
#include <iostream>

#include "gmsh.hpp"
#include "problem.hpp"
#include "v_cycle.hpp"
#include "vtk.hpp"

namespace {

using namespace multigrid;

void solve(const std::vector<std::string>& arguments) {
  int lx = 0;
  std::istringstream number(arguments.size() > 1 ? arguments[1] : "");
  if (arguments.size() > 3 || !(number >> lx) || !number.eof())
    throw std::runtime_error("usage: example_multigrid MESH.msh LX [NAME_OF_THE_VTK_FILES]");
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const Mesh mesh = GmshFile(arguments[0]).share_of(rank, ranks);
  VCycle cycle(MPI_COMM_WORLD, mesh, lx);
  Matrix& matrix = cycle.matrix();
  const Problem problem(matrix);

  Krylov solver(matrix, [&](Vector& z, const Vector& r) { cycle.apply(z, r); });
  Vector u = matrix.space.on_device(problem.guess);
  const int iterations = solver.solve(u, matrix.space.on_device(problem.load), 1e-12);

  const std::vector<double> solution = u.to_host();
  const double error = problem.largest_error(matrix.space, solution);
  if (rank == 0) std::printf("lx %2d  iterations %d  largest error %.3e\n", lx, iterations, error);
  if (arguments.size() == 3)
    write_vtk(arguments[2], rank, ranks, matrix.space.numbering(), matrix.x.to_host(), solution);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    solve({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    // The other ranks may be waiting for this one.
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
