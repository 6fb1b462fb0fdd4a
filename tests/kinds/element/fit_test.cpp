// A basis and an interpolation that do not fit their points.
#include "kinds/element/basis.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

std::vector<double> transpose_of(const std::vector<double>& matrix, std::size_t rows) {
  std::vector<double> transposed;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t at = row; at < matrix.size(); at += rows) transposed.push_back(matrix[at]);
  }
  return transposed;
}

// Sums this term of a field over an element.
Options summing(const std::string& term) {
  return Options()
      .mode(Mode::no_tune)
      .op(Operator("total", "inline void pointwise(const Node& node, double& s, Field u) { s = " +
                                term + "; }")
              .output("s", Terms::sum)
              .field("u"));
}

// The field is r, on three nodes.
double total_with(const Options& options) {
  const Plan plan = tune_or_load(3, options);
  std::vector<double> r(27);
  for (int q = 0; q < 27; ++q) r[q] = q % 3 - 1;
  Array<double> total(plan, 1);
  plan.apply(1, {total}, {Array<double>(plan, r)});
  return total.to_host()[0];
}

}  // namespace

TEST_CASE("A derivative matrix that is the wrong way round is refused") {
  const Sandbox box;
  const BasisData right = basis_data(GENERATE(Basis::gll, Basis::gauss), GENERATE(2, 5, 24));
  CHECK_NOTHROW(Options().basis(right));
  BasisData wrong{transpose_of(right.derivative, right.weights.size()), right.weights, {}};
  check_fails(SEMTUNE_BAD_ARGUMENT, "is transposed", [&] { Options().basis(wrong); });
  wrong = {right.derivative, right.weights, {right.nodes.rbegin(), right.nodes.rend()}};
  check_fails(SEMTUNE_BAD_ARGUMENT, "opposite order", [&] { Options().basis(wrong); });
}

TEST_CASE("A basis whose parts disagree is refused for an operator that uses those parts") {
  const Sandbox box;
  const auto [derivative, weights, nodes] = basis_data(Basis::gll, 3);
  const auto refused = [](const std::string& op, const BasisData& basis, const std::string& words) {
    check_fails(SEMTUNE_BAD_ARGUMENT, words,
                [&] { tune_or_load(3, Options().op(op).basis(basis)); });
  };
  refused("ax_helm", {derivative, weights, {-1, 0.5, 1}}, "not the derivative on its nodes");
  refused("dudxyz", {std::vector(9, 0.0), weights, {}}, "all zeros");
  refused("opgrad", {derivative, nodes, {}}, "add up to 0");
  const BasisData halved{derivative, {1. / 6, 2. / 3, 1. / 6}, nodes};
  refused("cdtp", halved, "add up to 1");
  CHECK_THAT(total_with(summing("u.r").basis(halved)), WithinRel(27, 1e-13));
}

TEST_CASE("An own interpolation gets the derivative and weights of its points, or is refused") {
  const Sandbox box;
  BasisData basis = basis_data(Basis::gll, 3);
  const std::vector<double> to_gll =
      core::make_interpolation(basis.nodes, basis_data(Basis::gll, 4).nodes).matrix;
  const Options energy = summing("node.w3 * u.r * u.r").interpolation(3, 4, to_gll);
  CHECK_THAT(total_with(energy), WithinRel(8, 1e-13));
  const BasisData no_nodes{basis.derivative, basis.weights, {}};
  CHECK_THAT(total_with(Options(energy).basis(no_nodes)), WithinRel(8, 1e-13));
  check_fails(SEMTUNE_BAD_ARGUMENT, "does not lead from the basis to the 4 gauss points",
              [&] { total_with(Options(energy).quadrature(Basis::gauss)); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "does not lead",
              [&] { tune_or_load(3, Options().interpolation(3, 4, transpose_of(to_gll, 4))); });

  const std::vector<double> elsewhere =
      core::make_interpolation(basis.nodes, {-1, 0, 0.5, 1}).matrix;
  CHECK_THAT(total_with(summing("u.value").interpolation(3, 4, elsewhere)), WithinRel(8, 1e-13));
  check_fails(SEMTUNE_BAD_ARGUMENT, "uses the points' weights",
              [&] { total_with(summing("node.w3 * u.value").interpolation(3, 4, elsewhere)); });

  for (double& node : basis.nodes) node = (node + 1) / 2;
  check_fails(SEMTUNE_BAD_ARGUMENT, "run from 0 to 1",
              [&] { tune_or_load(3, Options().op("mass").basis(basis).lxd(4)); });
}

TEST_CASE("Fewer points than nodes serve values, but no derivative") {
  const Sandbox box;
  CHECK_THAT(total_with(summing("node.w3 * u.value * u.value").lxd(2)), WithinRel(8.0 / 3, 1e-13));
  check_fails(SEMTUNE_BAD_ARGUMENT, "fewer points than nodes",
              [] { total_with(summing("u.r").lxd(2)); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "fewer points than nodes",
              [] { tune_or_load(3, Options().op(GENERATE("geometry", "cdtp", "advect")).lxd(2)); });
}

}  // namespace semtune::test
