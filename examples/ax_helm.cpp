// The Laplacian's stencil on a unit cube with two points per direction.
#include <iostream>
#include <semtune/semtune.hpp>

int main() try {
  const auto ax = semtune::tune_or_load(2, semtune::Options().elements(1));
  using Array = semtune::Array<double>;
  const Array u(ax, {1, 0, 0, 0, 0, 0, 0, 0});
  const Array h1(ax, 8, 1.0);
  const Array diagonal(ax, 8, 0.5);
  const Array zero(ax, 8, 0.0);
  Array w(ax, 8);
  ax.apply(1, {w}, {u, h1, diagonal, diagonal, diagonal, zero, zero, zero});
  for (const double value : w.to_host()) std::cout << value << ' ';
  std::cout << "from " << ax.strategy() << " on " << ax.backend() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
