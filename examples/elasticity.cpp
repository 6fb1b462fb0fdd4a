// Solves finite-strain elasticity on a deformed box by Newton's method, on the GPU if there is one,
// and prints how the error falls with lx, or is for the lx that is given. The displacement is given
// on the boundary.
#include <cstdio>
#include <iostream>
#include <utility>

#include "deformed_box.hpp"
#include "neo_hookean.hpp"

namespace {

using semtune::Terms;
using Vector = semtune::Array<double>;

constexpr Material material{2, 1, {0.08, -0.05, 0.06}, {1, 2, 3}};

// Conjugate gradients with a Jacobi preconditioner. A value that is given has 0 for the inverse of
// its diagonal, and so stays as it is.
class Solver {
 public:
  explicit Solver(std::int64_t size)
      : size_(size),
        axpy_(plan_for(semtune::Options().op("axpy"))),
        xpay_(plan_for(semtune::Options().op("xpay"))),
        dot_(plan_for(semtune::Options().op("dot"))),
        scale_(plan_for(semtune::Options().op(
            semtune::Operator("scale",
                              "void pointwise(real& z, real r, real inverse) { z = inverse * r; }",
                              SEMTUNE_VECTOR)
                .output("z", Terms::direct)
                .per_point("r")
                .per_point("inverse")))),
        p_(dot_, size),
        z_(dot_, size),
        w_(dot_, size),
        scalar_(dot_, 1) {}

  void add(Vector& y, double factor, const Vector& x) {
    scalar_.assign({factor});
    axpy_.apply(size_, {y}, {scalar_, x});
  }

  // Adds to u the solution for the right-hand side r. Returns the square of that side's norm.
  template <class Matrix>
  double improve(Vector& u, Vector& r, const Vector& inverse_diagonal, const Matrix& matrix) {
    scale_.apply(size_, {p_}, {r, inverse_diagonal});
    const double first = dot(r, p_);
    double rz = first;
    for (int iteration = 0; !(rz <= 1e-12 * first); ++iteration) {
      matrix(w_, p_);
      const double pw = dot(p_, w_);
      if (!(pw > 0) || iteration == 2000) throw std::runtime_error("the linear solve has failed");
      add(u, rz / pw, p_);
      add(r, -rz / pw, w_);
      scale_.apply(size_, {z_}, {r, inverse_diagonal});
      const double old_rz = std::exchange(rz, dot(r, z_));
      scalar_.assign({rz / old_rz});
      xpay_.apply(size_, {p_}, {scalar_, z_});
    }
    return first;
  }

 private:
  [[nodiscard]] semtune::Plan plan_for(semtune::Options options) const {
    return semtune::tune_or_load(0, options.elements(size_));
  }

  double dot(const Vector& a, const Vector& b) {
    dot_.apply(size_, {scalar_}, {a, b});
    return scalar_.to_host()[0];
  }

  std::int64_t size_;
  semtune::Plan axpy_, xpay_, dot_, scale_;
  Vector p_, z_, w_, scalar_;
};

// Holds three values for each node of the box, which keep the order of its ids.
struct NodeValues {
  std::vector<std::int64_t> node_of_point;
  std::vector<double> x, exact, given, is_free;

  explicit NodeValues(const DeformedBox& box) {
    for (const std::int64_t id : box.ids) node_of_point.push_back(id - 1);
    for (auto* values : {&x, &exact, &given, &is_free}) values->resize(3 * box.ids.back());
    for (std::size_t q = 0; q < box.ids.size(); ++q) {
      double phase = 0;
      for (int c = 0; c < 3; ++c) phase += material.k[c] * box.coordinates[c][q];
      for (int c = 0; c < 3; ++c) {
        const std::int64_t n = 3 * node_of_point[q] + c;
        x[n] = box.coordinates[c][q];
        exact[n] = material.a[c] * std::sin(phase);
        is_free[n] = box.on_boundary[q] ? 0 : 1;
        given[n] = box.on_boundary[q] ? exact[n] : 0;
      }
    }
  }
};

void solve(int lx) {
  const DeformedBox box(lx, 2, {0, 1, 2, 3, 4, 5, 6, 7});
  const NodeValues nodes(box);
  const auto numbering = semtune::Numbering::from_nodes(lx, nodes.node_of_point);
  const auto plan_for = [&](const semtune::Operator& op, semtune::Options options = {}) {
    return semtune::tune_or_load(lx, options.op(op).numbering(numbering));
  };

  const semtune::Plan set_up =
      plan_for(solid_set_up(material), semtune::Options().mode(semtune::Mode::no_tune));
  Vector shape(set_up, 10 * box.ids.size());
  Vector state(set_up, shape.size());
  Vector r(set_up, nodes.x.size());
  set_up.apply(box.elements, {r, shape}, {Vector(set_up, nodes.x), &material});
  const std::vector<double> load = r.to_host();

  // Random values would turn the solid inside out, so the residual is verified on a real stretch.
  const semtune::Plan residual =
      plan_for(solid_residual(material).sample("u", nodes.x).sample("shape", shape.to_host()));
  const semtune::Plan tangent = plan_for(solid_tangent(material));
  const semtune::Plan diagonal =
      plan_for(solid_tangent(material), semtune::Options().assemble(semtune::Assemble::diagonal));
  const auto matrix = [&](Vector& w, const Vector& p) {
    tangent.apply(box.elements, {w}, {p, shape, state, &material});
  };

  Solver solver(static_cast<std::int64_t>(load.size()));
  Vector u(set_up, load.size());
  Vector work(set_up, load.size());
  int steps = 0;
  for (double norm = 1; !(norm < 1e-20); ++steps) {
    if (steps == 20) throw std::runtime_error("Newton's method has not converged");
    r.assign(load);
    residual.apply(box.elements, {r, state}, {u, shape, &material});
    if (steps == 0) {
      // The first step also moves the boundary, and the inside follows it.
      u.assign(nodes.given);
      matrix(work, u);
      solver.add(r, -1, work);
    }
    diagonal.apply(box.elements, {work}, {shape, state, &material});
    std::vector<double> inverse = work.to_host();
    for (std::size_t n = 0; n < inverse.size(); ++n) inverse[n] = nodes.is_free[n] / inverse[n];
    work.assign(inverse);
    norm = solver.improve(u, r, work, matrix);
  }

  double largest = 0;
  const std::vector<double> solution = u.to_host();
  for (std::size_t n = 0; n < solution.size(); ++n)
    largest = std::max(largest, std::abs(solution[n] - nodes.exact[n]));
  std::printf("lx %2d  Newton steps %d  largest error %.1e\n", lx, steps, largest);
}

}  // namespace

int main(int argc, char** argv) try {
  for (const int lx : argc > 1 ? std::vector{std::stoi(argv[1])} : std::vector{3, 6, 9}) solve(lx);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
