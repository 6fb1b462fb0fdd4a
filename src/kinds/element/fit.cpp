#include "kinds/element/fit.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"

namespace semtune::core {
namespace {

// Adds terms, and keeps their size to judge the sum by.
class JudgedSum {
 public:
  void add(double term) {
    sum_ += term;
    size_ += std::abs(term);
  }
  [[nodiscard]] bool is(double value) const { return std::abs(sum_ - value) <= 1e-4 * size_; }
  [[nodiscard]] double value() const { return sum_; }
  [[nodiscard]] bool is_empty() const { return size_ == 0; }

 private:
  double sum_ = 0;
  double size_ = 0;
};

template <class Term>
JudgedSum sum_of(int count, const Term& term) {
  JudgedSum sum;
  for (int n = 0; n < count; ++n) sum.add(term(n));
  return sum;
}

// Interpolating and differentiating can be done in either order, if no degree is lost on the way.
bool commutes(const Interpolation& interpolation, const Basis& from, const Basis& points) {
  double largest = 0;
  double miss = 0;
  for (int q = 0; q < interpolation.lxd; ++q) {
    for (int l = 0; l < interpolation.lx; ++l) {
      double after = 0;
      double before = 0;
      for (int m = 0; m < interpolation.lxd; ++m) after += points.d(q, m) * interpolation.at(m, l);
      for (int m = 0; m < interpolation.lx; ++m) before += interpolation.at(q, m) * from.d(m, l);
      largest = std::max(largest, std::abs(before));
      miss = std::max(miss, std::abs(after - before));
    }
  }
  return miss <= 1e-4 * largest;
}

}  // namespace

void check_derivative(const Basis& basis) {
  const int lx = basis.lx();
  bool rows_vanish = true;
  bool columns_vanish = true;
  bool is_reversed = !basis.nodes.empty();
  for (int i = 0; i < lx; ++i) {
    const JudgedSum column = sum_of(lx, [&](int l) { return basis.d(l, i); });
    rows_vanish = rows_vanish && sum_of(lx, [&](int l) { return basis.d(i, l); }).is(0);
    columns_vanish = columns_vanish && column.is(0) && !column.is_empty();
    is_reversed =
        is_reversed && sum_of(lx, [&](int l) { return basis.d(i, l) * basis.nodes[l]; }).is(-1);
  }
  if (columns_vanish && !rows_vanish) {
    fail(
        SEMTUNE_BAD_ARGUMENT,
        "the derivative matrix is transposed: its columns add up to zero, and its rows do not. The "
        "derivative of polynomial l at node i belongs in derivative[i + lx*l], or in Python "
        "derivative[i, l]");
  }
  if (is_reversed) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the derivative matrix gives -1 for the nodes themselves, so it is that of the nodes in "
         "the opposite order");
  }
}

Misfit misfit_within(const Basis& basis) {
  const int lx = basis.lx();
  Misfit misfit;
  double slope = 0;  // of the nodes themselves, which is the same at each
  for (int l = 0; l < std::ssize(basis.nodes); ++l) slope += basis.d(0, l) * basis.nodes[l];
  for (int i = 0; i < std::ssize(basis.nodes); ++i) {
    if (slope <= 0 || !sum_of(lx, [&](int l) { return basis.d(i, l); }).is(0) ||
        !sum_of(lx, [&](int l) { return basis.d(i, l) * basis.nodes[l]; }).is(slope))
      misfit.of_derivatives =
          "the matrix of the basis that was set is not the derivative on its nodes";
  }
  if (sum_of(lx * lx, [&](int n) { return basis.derivative[n]; }).is_empty())
    misfit.of_derivatives = "the matrix of the basis that was set is all zeros";

  // The weights add up to the element's length, which is at least that between its outer nodes.
  const JudgedSum weights = sum_of(lx, [&](int i) { return basis.weights[i]; });
  double least = 0;
  if (!basis.nodes.empty())
    least = (std::ranges::max(basis.nodes) - std::ranges::min(basis.nodes)) / std::max(1.0, slope);
  if (weights.is(0) || (weights.value() < least && !weights.is(least))) {
    misfit.of_places = fmt::format(
        "the weights of the basis that was set add up to {:.3g}, which is not its element's length",
        weights.is(0) ? 0 : weights.value());
  }
  return misfit;
}

void check_interval(const Basis& basis) {
  const auto [least, most] = std::ranges::minmax(basis.nodes);
  // No usual basis has its outer nodes further in than two Gauss points, at 0.577.
  if (least > -0.55 || most < 0.55 || std::max(-least, most) > 1 + 1e-4) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the nodes of the basis run from {} to {}, but the points of lxd are those of an element "
         "from -1 to 1",
         least, most);
  }
}

bool leads_to(const Interpolation& interpolation, const Basis& from, const Basis& points) {
  if (from.nodes.empty())
    return interpolation.lxd >= interpolation.lx && commutes(interpolation, from, points);
  for (int q = 0; q < interpolation.lxd; ++q) {
    double constant = 0;
    double place = 0;
    for (int l = 0; l < interpolation.lx; ++l) {
      constant += interpolation.at(q, l);
      place += interpolation.at(q, l) * from.nodes[l];
    }
    if (std::max(std::abs(constant - 1), std::abs(place - points.nodes[q])) > 1e-4) return false;
  }
  return true;
}

}  // namespace semtune::core
