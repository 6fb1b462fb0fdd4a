// Preconditioned conjugate gradients, to solve and to estimate the largest eigenvalue.
#pragma once

#include <cmath>
#include <functional>
#include <utility>

#include "matrix.hpp"

namespace multigrid {

// Residuals are measured as the root of r·r over the diagonal, whatever the preconditioner.
class Krylov {
 public:
  using Preconditioner = std::function<void(Vector& z, const Vector& r)>;

  Krylov(Matrix& matrix, Preconditioner preconditioner)
      : matrix_(matrix),
        space_(matrix.space),
        preconditioner_(std::move(preconditioner)),
        scale_and_add_(space_.vector_plan(semtune::Options().op(operators::scale_and_add()))),
        descend_(space_.vector_plan(semtune::Options().op(operators::descend()))),
        r_(space_.zeros()),
        p_(space_.zeros()),
        w_(space_.zeros()),
        rr_(descend_, 1) {}

  // Improves u, which has the Dirichlet values, until its residual has fallen by `tolerance`.
  // Returns the number of iterations, and throws unless it has a solution.
  int solve(Vector& u, const Vector& b, double tolerance, int most_iterations = 200) {
    double residual = start(u, b);
    const double enough = tolerance * residual;
    int iterations = 0;
    for (; residual > enough; ++iterations) {
      if (iterations == most_iterations) throw std::runtime_error("the solve has not converged");
      residual = iterate(u);
    }
    // The iteration updates its residual, which rounding parts from the true one.
    if (start(u, b) > 2 * enough)
      throw std::runtime_error("the solve has failed: its true residual is not small");
    return iterations;
  }

  // Estimates that of the preconditioned matrix from below. The iteration's coefficients give the
  // tridiagonal matrix of Lanczos's method, whose largest eigenvalue is found by bisection.
  double largest_eigenvalue(const Vector& b, int steps) {
    Vector u = space_.zeros();
    const double first = start(u, b);
    std::vector<std::pair<double, double>> rows;  // the diagonal, and the square of the one before
    double above = 0;
    for (double residual = first; steps > 0 && residual > 1e-10 * first; --steps) {
      const double old_alpha = alpha_;
      residual = iterate(u);
      rows.emplace_back(1 / alpha_ + beta_ / old_alpha, beta_ / old_alpha / old_alpha);
      above += rows.back().first;
    }
    if (rows.empty()) return 1;  // Every node is a Dirichlet node.
    for (double below = 0; above - below > 1e-6 * above;) {
      const double middle = (above + below) / 2;
      double pivot = 1;
      for (auto row = rows.begin(); row != rows.end() && pivot > 0; ++row)
        pivot = middle - row->first - row->second / pivot;
      (pivot > 0 ? above : below) = middle;
    }
    return above;
  }

 private:
  // These three return the size of the residual.
  double start(Vector& u, const Vector& b) {
    const double minus = -1;
    matrix_.apply(r_, u);
    scale_and_add_.apply(space_.nodes(), {r_}, {b, &minus});
    rz_ = 0;
    alpha_ = 1;
    // A step of length 0 only measures the residual.
    return descend(u, 0);
  }

  double iterate(Vector& u) {
    preconditioner_(w_, r_);
    const double old_rz = std::exchange(rz_, space_.dot(r_, w_));
    beta_ = old_rz > 0 ? rz_ / old_rz : 0;
    scale_and_add_.apply(space_.nodes(), {p_}, {w_, &beta_});
    matrix_.apply(w_, p_);
    alpha_ = rz_ / space_.dot(p_, w_);
    if (rz_ <= 0 || alpha_ <= 0)
      throw std::runtime_error("the matrix or its preconditioner is not positive definite");
    return descend(u, alpha_);
  }

  double descend(Vector& u, double alpha) {
    descend_.apply(space_.nodes(), {u, r_, rr_},
                   {p_, w_, matrix_.inverse_diagonal, space_.share(), &alpha});
    const double rr = space_.over_ranks(MPI_SUM, rr_.to_host()[0]);
    if (!std::isfinite(rr)) throw std::runtime_error("the residual is not finite");
    return std::sqrt(rr);
  }

  Matrix& matrix_;
  Space& space_;
  Preconditioner preconditioner_;
  semtune::Plan scale_and_add_, descend_;
  Vector r_, p_, w_, rr_;
  double rz_ = 0, alpha_ = 1, beta_ = 0;
};

}  // namespace multigrid
