#include "neko/entries/basis.hpp"

#include <algorithm>
#include <cmath>

#include "neko/precision.hpp"

namespace semtune::neko {
namespace {

// The copies are of the three matrices, their transposes, and the weights.
constexpr std::size_t first_transposed = 3;
constexpr std::size_t weights = 6;

Values values_in(const std::vector<double>& list) { return {list.data(), list.size()}; }

Values volume_weights(const std::vector<double>& w) {
  const std::size_t n = w.size();
  Values w3(n * n * n);
  for (std::size_t q = 0; q < w3.size(); ++q) w3[q] = w[q % n] * w[q / n % n] * w[q / (n * n)];
  return w3;
}

// It reads no more than a matrix of floats has.
void refuse_other_precision(const Adapter& adapter, const Matrices& matrices, int lx,
                            void* stream) {
  const bool is_transposed = matrices.plain[0] == nullptr;
  const Precision other = other_precision(adapter.precision());
  const std::size_t count = std::size_t{1} * lx * lx * sizeof(float) / real_bytes(other);
  const Values found = ArrayAccess(adapter.device(), other, stream)
                           .read({is_transposed ? matrices.transposed[0] : matrices.plain[0],
                                  static_cast<std::int64_t>(count)});
  for (const Basis basis : {Basis::gll, Basis::gauss}) {
    const Values d = values_in(basis_data(basis, lx).derivative);
    if (agree((is_transposed ? transposed(d, lx) : d)[std::slice(0, count, 1)], found, other))
      require_precision(adapter, real_bytes(other));
  }
}

}  // namespace

MatrixCopies copies_of(const Adapter& adapter, const Matrices& matrices, int lx, void* stream) {
  if (matrices.plain[0] == nullptr && matrices.transposed[0] == nullptr)
    fail(SEMTUNE_BAD_ARGUMENT, "the derivative matrices are null");
  refuse_other_precision(adapter, matrices, lx, stream);
  std::vector<Region> all =
      regions(inputs_from(matrices.plain, matrices.transposed), std::int64_t{1} * lx * lx);
  all.push_back({matrices.w3, points_in(1, lx)});
  return {adapter, all, stream};
}

FoundBasis basis_of(const MatrixCopies& copies, int lx, Precision precision) {
  const NoTraps no_traps;
  std::vector<Values> all;
  for (std::size_t n = 0; n < weights; ++n) {
    if (copies[n].size() > 0)
      all.push_back(n < first_transposed ? copies[n] : transposed(copies[n], lx));
  }
  const Values& d = all.front();
  if (!std::ranges::all_of(all, [&](const Values& other) { return agree(d, other, precision); }))
    fail(SEMTUNE_BAD_ARGUMENT, "the derivative matrices are not one matrix and its transpose");

  const Values& w3 = copies[weights];
  const auto gives_w3 = [&](const std::vector<double>& w) {
    return w3.size() == 0 || agree(w3, volume_weights(w), precision);
  };
  for (const Basis basis : {Basis::gll, Basis::gauss}) {
    const BasisData known = basis_data(basis, lx);
    if (agree(d, values_in(known.derivative), precision) && gives_w3(known.weights)) return {basis};
  }
  FoundBasis own{.derivative = {std::begin(d), std::end(d)}, .weights = std::vector<double>(lx, 1)};
  for (int i = 0; i < lx && w3.size() > 0; ++i)
    own.weights[i] = w3[i] / std::pow(std::cbrt(w3[0]), 2);
  if (!gives_w3(own.weights))
    fail(SEMTUNE_BAD_ARGUMENT, "w3 is not a product of one set of weights");
  return own;
}

}  // namespace semtune::neko
