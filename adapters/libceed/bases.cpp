#include "libceed/bases.hpp"

#include <algorithm>
#include <cmath>

#include "common/arrays.hpp"

namespace semtune::ceed {
namespace {

// libCEED's matrices have a row for each point, and semtune's have a column.
bool is_multiple(const CeedScalar* given, double factor, const std::vector<double>& own,
                 int points) {
  const std::size_t nodes = own.size() / points;
  // libCEED finds the matrix between two orders by a factorisation, which loses a few digits.
  const double allowed = (precision == Precision::f64 ? 1024 : 64) * adapter::epsilon(precision) *
                         std::abs(std::ranges::max(own, {}, [](double x) { return std::abs(x); }));
  for (std::size_t n = 0; n < own.size(); ++n) {
    if (!(std::abs(given[n % points * nodes + n / points] / factor - own[n]) <= allowed))
      return false;
  }
  return true;
}

std::vector<double> slopes_of(const std::vector<double>& values, const BasisData& at_points) {
  const std::size_t points = at_points.weights.size();
  std::vector<double> slopes(values.size());
  for (std::size_t n = 0; n < slopes.size(); ++n) {
    for (std::size_t m = 0; m < points; ++m)
      slopes[n] += at_points.derivative[n % points + points * m] * values[m + n / points * points];
  }
  return slopes;
}

}  // namespace

std::optional<double> scale_of(CeedBasis tensor_basis, CeedEvalMode mode, Rules rules) {
  const int points = get(CeedBasisGetNumQuadraturePoints1D, tensor_basis);
  const BasisData at_points = basis_data(rules.points, points);
  if (mode == CEED_EVAL_WEIGHT) {
    for (const double length : {1.0, 0.5}) {
      if (is_multiple(get(CeedBasisGetQWeights, tensor_basis), length, at_points.weights, points))
        return std::pow(length, get(CeedBasisGetDimension, tensor_basis));
    }
    return {};
  }
  const std::vector<double> values = interpolation_matrix(
      rules.nodes, get(CeedBasisGetNumNodes1D, tensor_basis), rules.points, points);
  if (!is_multiple(get(CeedBasisGetInterp1D, tensor_basis), 1, values, points)) return {};
  if (mode == CEED_EVAL_INTERP) return 1;
  for (const double factor : {1.0, 2.0}) {
    if (is_multiple(get(CeedBasisGetGrad1D, tensor_basis), factor, slopes_of(values, at_points),
                    points))
      return factor;
  }
  return {};
}

}  // namespace semtune::ceed
