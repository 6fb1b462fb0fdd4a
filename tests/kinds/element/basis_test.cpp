#include "kinds/element/basis.hpp"

#include <cmath>

#include "support/catch.hpp"
#include "support/text.hpp"

namespace semtune::core {

TEST_CASE("GLL nodes and weights have their known values") {
  const auto check = [](int lx, std::vector<double> nodes, std::vector<double> weights) {
    const Basis basis = make_basis(PointRule::gll, lx);
    for (std::size_t n = 0; n < nodes.size(); ++n) {
      CHECK_THAT(basis.nodes[lx / 2 + n], WithinAbs(nodes[n], 1e-15));
      CHECK_THAT(basis.weights[lx / 2 + n], WithinAbs(weights[n], 1e-15));
    }
  };
  check(3, {0, 1}, {4. / 3, 1. / 3});
  check(4, {1 / std::sqrt(5), 1}, {5. / 6, 1. / 6});
  check(5, {0, std::sqrt(3. / 7), 1}, {32. / 45, 49. / 90, 0.1});
  check(8, {0.209299217902479, 0.591700181433142, 0.871740148509607, 1},
        {0.412458794658704, 0.341122692483504, 0.210704227143506, 1. / 28});
}

TEST_CASE("The derivative matrix is column-major") {
  CHECK(make_basis(PointRule::gll, 3).derivative ==
        std::vector<double>{-1.5, -0.5, 0.5, 2, 0, -2, -0.5, 0.5, 1.5});
}

// The basis is in every key and every kernel, so hosts that share a cache must agree on its bits.
TEST_CASE("Every basis has the bits that it was released with, on any host") {
  std::string bytes;
  for (const PointRule rule : {PointRule::gll, PointRule::gauss}) {
    for (int lx = min_lx; lx <= max_lx; ++lx) {
      const Basis basis = make_basis(rule, lx);
      for (const std::vector<double>& values : {basis.derivative, basis.weights, basis.nodes}) {
        bytes.append(reinterpret_cast<const char*>(values.data()), sizeof(double) * values.size());
      }
    }
  }
  CHECK(hash_of(bytes) == "be9f54590cb348bf");
}

TEST_CASE("GLL matrices sum by parts") {
  const int lx = GENERATE(range(min_lx, max_lx + 1));
  const Basis b = make_basis(PointRule::gll, lx);
  for (int i = 0; i < lx; ++i) {
    for (int l = 0; l < lx; ++l) {
      const double boundary = i == l && std::abs(b.nodes[i]) == 1 ? b.nodes[i] : 0;
      CHECK_THAT(b.weights[i] * b.d(i, l) + b.d(l, i) * b.weights[l], WithinAbs(boundary, 1e-14));
    }
  }
}

TEST_CASE("Both bases differentiate and integrate polynomials exactly") {
  const int lx = GENERATE(range(min_lx, max_lx + 1));
  const PointRule rule = GENERATE(PointRule::gll, PointRule::gauss);
  const Basis b = make_basis(rule, lx);
  const int degree = 2 * lx - (rule == PointRule::gll ? 4 : 2);
  double integral = 0;
  for (int i = 0; i < lx; ++i) {
    double slope = 0;
    for (int l = 0; l < lx; ++l) slope += b.d(i, l) * std::pow(b.nodes[l], lx - 1);
    CHECK_THAT(slope, WithinAbs((lx - 1) * std::pow(b.nodes[i], lx - 2), 1e-12));
    integral += b.weights[i] * std::pow(b.nodes[i], degree);
  }
  CHECK_THAT(integral, WithinRel(2.0 / (degree + 1), 1e-13));
}

}  // namespace semtune::core
