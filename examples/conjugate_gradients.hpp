// Conjugate gradients with a Jacobi preconditioner, made of plans. Vectors have one value per node.
// An iteration is three kernels, and none of its scalars leaves the device.
#pragma once

#include <functional>
#include <semtune/semtune.hpp>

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
  // On several ranks it replaces this rank's r·z by that of all.
  using SumOverRanks = std::function<void(const Vector& z, double* rz)>;

  ConjugateGradients(const semtune::Numbering& numbering, int lx, std::int64_t elements,
                     const std::vector<double>& inverse_diagonal, Matrix matrix,
                     SumOverRanks sum_over_ranks = {})
      : elements_(elements),
        nodes_(numbering.nodes()),
        matrix_(std::move(matrix)),
        sum_over_ranks_(std::move(sum_over_ranks)),
        update_residual_(semtune::tune_or_load(
            lx, semtune::Options().op(residual_update()).numbering(numbering))),
        update_direction_(
            semtune::tune_or_load(0, semtune::Options().op(direction_update()).elements(nodes_))),
        inverse_diagonal_(update_residual_, inverse_diagonal),
        x_(update_residual_, nodes_),
        p_(update_residual_, nodes_),
        z_(update_residual_, nodes_),
        w_(update_residual_, elements * lx * lx * lx),
        scalars_(update_residual_, 3),
        workspace_(update_residual_, update_residual_.workspace_bytes()) {}

  // Starts from a guess that has the given values, and from the right-hand side over the diagonal.
  void start(const std::vector<double>& guess, const std::vector<double>& scaled_load) {
    x_.assign(guess);
    z_.assign(scaled_load);
    p_.assign(std::vector<double>(nodes_));
    matrix_(x_, w_, pw(), nullptr);
    // With these, the update subtracts the guess's term once.
    scalars_.assign({1, 1, 1});
    update_residual(rz(0), rz(1), nullptr);
    update_direction(rz(0), rz(1), nullptr);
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

  // These two wait for the default stream, and copy to the host.
  [[nodiscard]] double residual() const { return scalars_.to_host()[1]; }
  [[nodiscard]] std::vector<double> solution() const { return x_.to_host(); }

 private:
  // The points of w are added up as they are loaded. Once the residual is zero, nothing changes.
  static semtune::Operator residual_update() {
    return semtune::Operator("residual_update", R"(
      inline void pointwise(real& z, double& rz, real w, real inverse, double old_rz, double pw) {
        const real alpha = pw > 0 ? old_rz / pw : 0;
        z = fma(-alpha * inverse, w, z);
        if (inverse != 0) rz = z * z / inverse;
      })",
                             SEMTUNE_VECTOR)
        .output("z", semtune::Terms::in_place)
        .output("rz", semtune::Terms::sum)
        .summed("w")
        .per_point("inverse")
        .result("old_rz")
        .result("pw");
  }

  static semtune::Operator direction_update() {
    return semtune::Operator("direction_update", R"(
      inline void pointwise(real& x, real& p, real z, double rz, double old_rz, double pw) {
        x = fma(real(pw > 0 ? old_rz / pw : 0), p, x);
        p = fma(real(old_rz > 0 ? rz / old_rz : 0), p, z);
      })",
                             SEMTUNE_VECTOR)
        .output("x", semtune::Terms::in_place)
        .output("p", semtune::Terms::in_place)
        .per_point("z")
        .result("rz")
        .result("old_rz")
        .result("pw");
  }

  double* rz(int place) { return scalars_.data() + place; }
  double* pw() { return scalars_.data() + 2; }

  void update_residual(double* old_rz, double* new_rz, void* stream) {
    update_residual_.apply(elements_, {z_, new_rz, workspace_},
                           {w_, inverse_diagonal_, old_rz, pw()}, stream);
    if (sum_over_ranks_) sum_over_ranks_(z_, new_rz);
  }

  void update_direction(double* old_rz, double* new_rz, void* stream) {
    update_direction_.apply(nodes_, {x_, p_}, {z_, new_rz, old_rz, pw()}, stream);
  }

  std::int64_t elements_, nodes_;
  Matrix matrix_;
  SumOverRanks sum_over_ranks_;
  semtune::Plan update_residual_, update_direction_;
  Vector inverse_diagonal_, x_, p_, z_, w_, scalars_;
  semtune::Array<std::byte> workspace_;
};
