// A smoother of Chebyshev polynomials of the fourth kind, in the matrix over its diagonal. Of the
// eigenvalues it needs only a bound for the largest. Like any smoother that works node by node, it
// is weak on thin elements and on corners that are nearly flat.
#pragma once

#include <random>

#include "krylov.hpp"

namespace multigrid {

class Smoother {
 public:
  Smoother(Matrix& matrix, const Mesh& mesh, int degree)
      : matrix_(matrix),
        degree_(degree),
        first_step_(matrix.space.vector_plan(semtune::Options().op(operators::first_step()))),
        next_step_(matrix.space.vector_plan(semtune::Options().op(operators::next_step()))),
        step_(matrix.space.zeros()) {
    Krylov jacobi(matrix, [this](Vector& z, const Vector& r) { first_step(z, r, 1); });
    // The estimate is from below, and the polynomial would magnify what lies beyond its bound.
    bound_ = 1.1 * jacobi.largest_eigenvalue(random_vector(mesh), 20);
  }

  // These two overwrite w. The first starts from u = 0, whatever u holds.
  void start(Vector& u, const Vector& b, Vector& w) {
    first_step(u, b, 4 / (3 * bound_));
    steps_from(1, u, b, w);
  }
  void improve(Vector& u, const Vector& b, Vector& w) { steps_from(0, u, b, w); }

 private:
  void first_step(Vector& u, const Vector& b, double take) {
    first_step_.apply(matrix_.space.nodes(), {u, step_}, {b, matrix_.inverse_diagonal, &take});
  }

  void steps_from(int first, Vector& u, const Vector& b, Vector& w) {
    for (int k = first; k < degree_; ++k) {
      const double keep = k == 0 ? 0 : (2.0 * k - 1) / (2 * k + 3);
      const double take = (8.0 * k + 4) / (2 * k + 3) / bound_;
      matrix_.apply(w, u);
      next_step_.apply(matrix_.space.nodes(), {u, step_},
                       {b, w, matrix_.inverse_diagonal, &keep, &take});
    }
  }

  // Each element is seeded by two of its vertices, so the partition has no effect on the values.
  Vector random_vector(const Mesh& mesh) {
    Space& space = matrix_.space;
    const int lx = space.numbering().lx();
    const std::vector<std::int64_t> node_of_point = space.numbering().node_of_point();
    auto node = node_of_point.begin();
    std::vector<double> values(space.nodes());
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (std::size_t first = 0; first < mesh.vertices.size(); first += 8) {
      std::mt19937_64 random((static_cast<std::uint64_t>(mesh.vertices[first]) << 32) +
                             mesh.vertices[first + 6]);
      for (int q = 0; q < lx * lx * lx; ++q) values[*node++] += uniform(random);
    }
    return space.on_device(space.summed_over_ranks(values));
  }

  Matrix& matrix_;
  int degree_;
  semtune::Plan first_step_, next_step_;
  Vector step_;
  double bound_ = 0;
};

}  // namespace multigrid
