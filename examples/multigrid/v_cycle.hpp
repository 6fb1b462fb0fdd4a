// A p-multigrid preconditioner, which halves lx from level to level, down to 2. It is linear and
// symmetric, as conjugate gradients need, and has no reductions.
#pragma once

#include <memory>

#include "smoother.hpp"

namespace multigrid {

class VCycle {
 public:
  VCycle(MPI_Comm comm, const Mesh& mesh, int lx)
      : matrix_(comm, mesh, lx),
        smoother_(matrix_, mesh, lx > 2 ? smoother_degree : coarsest_degree(matrix_.space)),
        w_(matrix_.space.zeros()),
        coarse_(lx > 2 ? std::make_unique<Coarse>(matrix_, comm, mesh, (lx + 1) / 2) : nullptr) {}

  // The smoother refers to the matrix, which so must stay where it is.
  VCycle(const VCycle&) = delete;
  VCycle& operator=(const VCycle&) = delete;

  Matrix& matrix() { return matrix_; }

  // Sets u to an approximate solution for b, with 0 at the Dirichlet nodes.
  void apply(Vector& u, const Vector& b) {
    smoother_.start(u, b, w_);
    if (!coarse_) return;
    Space& space = matrix_.space;
    matrix_.apply(w_, u);
    coarse_->restriction.apply(space.elements(), {coarse_->b}, {b, w_, coarse_->weight});
    coarse_->space().sum_over_ranks(coarse_->b);
    coarse_->cycle->apply(coarse_->u, coarse_->b);
    coarse_->prolongation.apply(space.elements(), {w_}, {coarse_->u, coarse_->weight});
    space.sum_over_ranks(w_);
    const double keep = 1;
    coarse_->scale_and_add.apply(space.nodes(), {u}, {w_, &keep});
    smoother_.improve(u, b, w_);
  }

 private:
  static constexpr int smoother_degree = 2;

  // The last level is solved by the smoother alone. Each of its steps reaches one element further,
  // so the degree follows the number of nodes across the mesh. A long, thin mesh gains from more.
  static int coarsest_degree(Space& space) {
    const Vector ones = space.on_device(std::vector<double>(space.nodes(), 1));
    const double nodes = std::round(space.dot(ones, ones));
    return static_cast<int>(std::ceil(1.5 * std::cbrt(nodes)));
  }

  // Holds the next level, and the transfers to it and back.
  struct Coarse {
    std::unique_ptr<VCycle> cycle;
    semtune::Plan restriction, prolongation, scale_and_add;
    Vector weight, u, b;

    Coarse(Matrix& fine, MPI_Comm comm, const Mesh& mesh, int lx)
        : cycle(std::make_unique<VCycle>(comm, mesh, lx)),
          restriction(transfer(fine.space, operators::restriction(space().numbering()))),
          prolongation(transfer(fine.space, operators::prolongation(space().numbering()))),
          scale_and_add(fine.space.vector_plan(semtune::Options().op(operators::scale_and_add()))),
          weight(weight_of(fine)),
          u(space().zeros()),
          b(space().zeros()) {}

    [[nodiscard]] Space& space() const { return cycle->matrix_.space; }
  };

  static semtune::Plan transfer(const Space& fine, const semtune::Operator& op) {
    return fine.plan(semtune::Options().op(op).numbering(fine.numbering()));
  }

  // It is one over the number of a node's points on all ranks, and 0 at the Dirichlet nodes.
  static Vector weight_of(Matrix& fine) {
    std::vector<double> weight(fine.space.nodes());
    for (const std::int64_t node : fine.space.numbering().node_of_point()) ++weight[node];
    weight = fine.space.summed_over_ranks(weight);
    for (std::size_t n = 0; n < weight.size(); ++n)
      weight[n] = fine.is_dirichlet[n] ? 0 : 1 / weight[n];
    return fine.space.on_device(weight);
  }

  Matrix matrix_;
  Smoother smoother_;
  Vector w_;
  std::unique_ptr<Coarse> coarse_;
};

}  // namespace multigrid
