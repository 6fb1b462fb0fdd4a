// Conjugate gradients with a Jacobi preconditioner, made of plans. Vectors have one value per node.
// An iteration is three kernels, and none of its scalars leaves the device.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <semtune/semtune.hpp>
#include <stdexcept>

using Vector = semtune::Array<double>;

// Gives the Laplacian of p at each point, and the sum of p times that. The sum follows from the
// gradients and the fluxes, so it need not wait for the points to be added up.
inline semtune::Operator laplacian_with_energy() {
  return semtune::Operator("laplacian_with_energy", R"(
    inline void pointwise(const Node&, Output& w, double& pw, Field p, real g11, real g22, real g33,
                          real g12, real g13, real g23) {
      w.r = dot(g11, g12, g13, p.r, p.s, p.t);
      w.s = dot(g12, g22, g23, p.r, p.s, p.t);
      w.t = dot(g13, g23, g33, p.r, p.s, p.t);
      pw = dot(w.r, w.s, w.t, p.r, p.s, p.t);
    })")
      .output("w", semtune::Terms::flux)
      .output("pw", semtune::Terms::sum)
      .per_node("p")
      .per_point("g11")
      .per_point("g22")
      .per_point("g33")
      .per_point("g12")
      .per_point("g13")
      .per_point("g23");
}

// Keeps the preconditioned residual z in the place of the residual, which saves reading the
// diagonal once. A node where the solution is given has 0 for the inverse of its diagonal.
class ConjugateGradients {
 public:
  // It writes the matrix times p to the points of w, and p times that to `pw`.
  using Matrix = std::function<void(const Vector& p, Vector& w, double* pw, void* stream)>;

  ConjugateGradients(const semtune::Numbering& numbering, int lx, std::int64_t elements,
                     const std::vector<double>& inverse_diagonal, Matrix matrix)
      : elements_(elements),
        nodes_(numbering.nodes()),
        matrix_(std::move(matrix)),
        update_residual_(semtune::tune_or_load(
            lx, semtune::Options().op(residual_update()).numbering(numbering))),
        update_direction_(
            semtune::tune_or_load(0, semtune::Options().op(direction_update()).elements(nodes_))),
        inverse_diagonal_(update_residual_, inverse_diagonal),
        x_(update_residual_, nodes_),
        p_(update_residual_, nodes_),
        z_(update_residual_, nodes_),
        w_(update_residual_, elements * lx * lx * lx),
        scalars_(update_residual_, 4) {
    if (!std::all_of(inverse_diagonal.begin(), inverse_diagonal.end(),
                     [](double value) { return value >= 0; }))
      throw std::runtime_error("the diagonal is not positive, so the matrix is not either");
  }

  // Iterates until the residual has fallen by `tolerance`. It throws unless it has a solution.
  std::vector<double> solve(const std::vector<double>& guess,
                            const std::vector<double>& scaled_load, double tolerance = 1e-13,
                            int most_iterations = 2000) {
    start(guess, scaled_load, tolerance);
    // The device stops by itself, so the host need look only after every twenty iterations.
    for (int done = 0; !has_converged(); done += 20) {
      if (done >= most_iterations) throw std::runtime_error("the solve has not converged");
      for (int n = 0; n < 10; ++n) iterate_twice();
    }
    // The iteration updates its residual, which can part from the true one if there is no solution.
    std::vector<double> x = solution();
    const double allowed = scalars_.to_host()[3] / tolerance;
    start(x, scaled_load, tolerance);
    if (!(residual() <= allowed))
      throw std::runtime_error("the solve has failed: its true residual is not small");
    return x;
  }

  // Starts from a guess that has the given values, and from the right-hand side over the diagonal.
  // The tolerance is relative to that side, or to the first residual if that is larger.
  void start(const std::vector<double>& guess, const std::vector<double>& scaled_load,
             double tolerance = 1e-13) {
    x_.assign(guess);
    z_.assign(scaled_load);
    p_.assign(std::vector<double>(nodes_));
    matrix_(x_, w_, pw(), nullptr);
    // With the first of these the update only measures z, and with the second it subtracts the
    // guess's term once.
    scalars_.assign({0, 0, 1, 0});
    update_residual(rz(0), rz(1), nullptr);
    const double of_load = residual();
    scalars_.assign({1, 0, 1, 0});
    update_residual(rz(0), rz(1), nullptr);
    const double first = residual();
    const double enough = tolerance * tolerance * std::max(of_load, first);
    if (enough < std::numeric_limits<double>::min()) {
      const std::vector<double> z = z_.to_host();
      if (std::any_of(z.begin(), z.end(), [](double value) { return value != 0; }))
        throw std::runtime_error("the load is too small for its square to be a double");
    }
    scalars_.assign({1, first, 1, 0});
    update_direction(rz(0), rz(1), nullptr);
    scalars_.assign({1, first, 1, enough});
  }

  // The two values of r·z swap their places in each iteration, so it is a pair of iterations that
  // can be captured into a graph.
  void iterate_twice(void* stream = nullptr) {
    for (const int old : {1, 0}) {
      matrix_(p_, w_, pw(), stream);
      update_residual(rz(old), rz(1 - old), stream);
      update_direction(rz(old), rz(1 - old), stream);
    }
  }

  // These three wait for the default stream, and copy to the host. The residual is r·z.
  [[nodiscard]] double residual() const { return scalars_.to_host()[1]; }
  [[nodiscard]] std::vector<double> solution() const { return x_.to_host(); }
  [[nodiscard]] bool has_converged() const {
    const std::vector<double> scalars = scalars_.to_host();
    if (!std::isfinite(scalars[1])) {
      throw std::runtime_error(
          "the solve has broken down: the load is not finite, or the matrix is not positive "
          "definite");
    }
    return scalars[1] <= scalars[3];
  }

 private:
  // The points of w are added up as they are loaded. Once the residual is small enough, nothing
  // changes. If p·w is not positive, the residual becomes infinite or a NaN, and stays so.
  static semtune::Operator residual_update() {
    return semtune::Operator("residual_update", R"(
      inline void pointwise(real& z, double& rz, real w, real inverse, double old_rz, double pw,
                            double enough) {
        const real alpha = old_rz > enough ? old_rz / (pw > 0 ? pw : 0) : 0;
        z = fma(-alpha * inverse, w, z);
        if (inverse != 0) rz = z * z / inverse;
      })",
                             SEMTUNE_VECTOR)
        .output("z", semtune::Terms::in_place)
        .output("rz", semtune::Terms::sum)
        .summed("w")
        .per_point("inverse")
        .result("old_rz")
        .result("pw")
        .result("enough")
        .range("enough", 0, 0.25);
  }

  // The range keeps the test data from counting as converged, which would hide the arithmetic.
  static semtune::Operator direction_update() {
    return semtune::Operator("direction_update", R"(
      inline void pointwise(real& x, real& p, real z, double rz, double old_rz, double pw,
                            double enough) {
        x = fma(real(old_rz > enough && pw > 0 ? old_rz / pw : 0), p, x);
        p = fma(real(old_rz > enough ? rz / old_rz : 0), p, z);
      })",
                             SEMTUNE_VECTOR)
        .output("x", semtune::Terms::in_place)
        .output("p", semtune::Terms::in_place)
        .per_point("z")
        .result("rz")
        .result("old_rz")
        .result("pw")
        .result("enough")
        .range("enough", 0, 0.25);
  }

  double* rz(int place) { return scalars_.data() + place; }
  double* pw() { return scalars_.data() + 2; }
  double* enough() { return scalars_.data() + 3; }

  void update_residual(double* old_rz, double* new_rz, void* stream) {
    update_residual_.apply(elements_, {z_, new_rz}, {w_, inverse_diagonal_, old_rz, pw(), enough()},
                           stream);
  }

  void update_direction(double* old_rz, double* new_rz, void* stream) {
    update_direction_.apply(nodes_, {x_, p_}, {z_, new_rz, old_rz, pw(), enough()}, stream);
  }

  std::int64_t elements_, nodes_;
  Matrix matrix_;
  semtune::Plan update_residual_, update_direction_;
  Vector inverse_diagonal_, x_, p_, z_, w_, scalars_;
};
