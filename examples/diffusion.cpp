// An element operator of your own: diffusion with a shift, on the cube from -1 to 1.
#include <cstdio>
#include <iostream>
#include <numeric>
#include <semtune/semtune.hpp>

int main() try {
  semtune::Operator diffusion("diffusion", R"(
    inline void pointwise(const Node& node, Output& w, Field u, real k, const real* shift) {
      w.r = node.w3 * k * u.r;
      w.s = node.w3 * k * u.s;
      w.t = node.w3 * k * u.t;
      w.direct = node.w3 * shift[0] * u.value;
    })");
  diffusion.output("w", semtune::Terms::flux_and_direct).field("u").per_point("k").uniform("shift");
  const auto plan = semtune::tune_or_load(4, semtune::Options().op(diffusion).elements(1));

  // For u = r, k = 2 and a shift of 3, the energy is the integral of 2 + 3r², which is 24.
  const std::vector<double> nodes = semtune::basis_data(semtune::Basis::gll, 4).nodes;
  std::vector<double> u;
  for (int row = 0; row < 16; ++row) u.insert(u.end(), nodes.begin(), nodes.end());
  using Array = semtune::Array<double>;
  Array w(plan, 64);
  plan.apply(1, {w}, {Array(plan, u), Array(plan, 64, 2.0), Array(plan, 1, 3.0)});
  const double energy = std::inner_product(u.begin(), u.end(), w.to_host().begin(), 0.0);
  std::printf("energy %.10f from %s\n", energy, plan.strategy().c_str());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
