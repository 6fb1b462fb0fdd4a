// Solves a Poisson problem on a deformed box by conjugate gradients, on the GPU if there is one,
// and prints how the error falls with lx. Joining the elements up is a solver's own job; here the
// host does it, to keep the example short.
#include <algorithm>
#include <cstdio>
#include <iostream>

#include "deformed_box.hpp"

namespace {

using Array = semtune::Array<double>;

semtune::Plan plan_for(const char* op, int lx, std::size_t elements) {
  return semtune::tune_or_load(
      lx, semtune::Options().op(op).elements(static_cast<std::int64_t>(elements)));
}

double solve_and_measure_error(int lx) {
  const DeformedBox box(lx);
  const std::size_t n = box.node.size();
  const semtune::Plan ax = plan_for("ax_helm", lx, DeformedBox::elements);
  const semtune::Plan dot3 = plan_for("dot3", 0, n);
  const semtune::Plan axpy = plan_for("axpy", 0, n);
  const semtune::Plan xpay = plan_for("xpay", 0, n);

  // Inner products count each node once, and leave out the boundary, where u is given.
  std::vector<double> share = box.gathered(std::vector<double>(n, 1));
  std::vector<double> start(n);
  for (std::size_t q = 0; q < n; ++q) {
    share[q] = box.on_boundary[q] ? 0 : 1 / share[q];
    start[q] = box.on_boundary[q] ? box.exact[q] : 0;
  }
  const auto assembled = [&](const std::vector<double>& local) {
    std::vector<double> values = box.gathered(local);
    for (std::size_t q = 0; q < n; ++q) values[q] *= box.on_boundary[q] ? 0 : 1;
    return values;
  };

  std::vector<Array> g;
  g.reserve(box.g.size());
  for (const std::vector<double>& factor : box.g) g.emplace_back(ax, factor);
  const Array h1(ax, n, 1.0);
  const Array weight(ax, share);
  semtune::Array<std::byte> workspace(ax, dot3.workspace_bytes());
  Array scalar(ax, 1);
  Array w(ax, n);
  const auto apply_laplacian = [&](const Array& u) {
    ax.apply(DeformedBox::elements, {w}, {u, h1, g[0], g[1], g[2], g[3], g[4], g[5]});
    w.assign(assembled(w.to_host()));
  };
  const auto inner = [&](const Array& x, const Array& y) {
    dot3.apply(n, {scalar, workspace}, {x, y, weight});
    return scalar.to_host()[0];
  };
  const auto update = [&](const semtune::Plan& plan, Array& y, double a, const Array& x) {
    scalar.assign({a});
    plan.apply(n, {y}, {scalar, x});
  };

  Array u(ax, start);
  Array r(ax, assembled(box.load));
  Array p(ax, n);
  apply_laplacian(u);
  update(axpy, r, -1, w);
  double rho = inner(r, r);
  double previous = rho;
  for (int iteration = 0; iteration < 2000 && rho > 1e-30; ++iteration) {
    update(xpay, p, rho / previous, r);
    apply_laplacian(p);
    const double alpha = rho / inner(p, w);
    update(axpy, u, alpha, p);
    update(axpy, r, -alpha, w);
    previous = std::exchange(rho, inner(r, r));
  }

  const std::vector<double> solution = u.to_host();
  double largest = 0;
  for (std::size_t q = 0; q < n; ++q) {
    const double error = std::abs(solution[q] - box.exact[q]);
    if (std::isnan(error) || error > largest) largest = error;
  }
  return largest;
}

}  // namespace

int main() try {
  for (const int lx : {4, 6, 8, 10, 12})
    std::printf("lx %2d  largest error %.1e\n", lx, solve_and_measure_error(lx));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
