#include "neko/basis.hpp"

#include <cmath>

#include "kinds/element/basis.hpp"
#include "kinds/element/tensor.hpp"
#include "model/reals.hpp"

namespace semtune::neko {
using namespace core;

MatrixCopies::MatrixCopies(const Device& device, Precision precision, const Matrices& matrices,
                           int lx, void* stream)
    : precision_(precision),
      lx_(lx),
      w3_(device, matrices.w3, std::size_t{1} * real_bytes(precision) * lx * lx * lx, stream) {
  const std::size_t bytes = std::size_t{1} * real_bytes(precision) * lx * lx;
  for (const void* matrix : matrices.plain) {
    if (matrix != nullptr) plain_.emplace_back(device, matrix, bytes, stream);
  }
  for (const void* matrix : matrices.transposed) {
    if (matrix != nullptr) transposed_.emplace_back(device, matrix, bytes, stream);
  }
  if (plain_.empty() && transposed_.empty())
    fail(SEMTUNE_BAD_ARGUMENT, "the derivative matrices are null");
}

bool MatrixCopies::are_current(const Device& device) const {
  return (plain_.empty() ? transposed_ : plain_).front().is_current(device) &&
         w3_.is_current(device);
}

Basis MatrixCopies::basis() const {
  const int lx = lx_;
  const std::size_t n = lx;
  std::vector<Values> all;
  all.reserve(plain_.size() + transposed_.size());
  for (const MatrixCopy& matrix : plain_) all.push_back(matrix.values(precision_));
  for (const MatrixCopy& matrix : transposed_) {
    all.emplace_back(matrix.values(precision_)[std::gslice(0, {n, n}, {1, n})]);
  }
  const Values& d = all.front();
  if (!std::ranges::all_of(all, [&](const Values& other) { return agree(d, other, precision_); })) {
    fail(SEMTUNE_BAD_ARGUMENT, "the derivative matrices are not one matrix and its transpose");
  }
  const Values w3 = w3_.values(precision_);
  const auto has_w3 = [&](const Basis& basis) {
    return w3.size() == 0 || agree(w3, volume_weights(basis), precision_);
  };
  for (const BasisKind kind : {BasisKind::gll, BasisKind::gauss}) {
    Basis known = make_basis(kind, lx);
    if (agree(d, {known.derivative.data(), d.size()}, precision_) && has_w3(known)) return known;
  }
  Basis own{.name = "own",
            .derivative = {std::begin(d), std::end(d)},
            .weights = std::vector<double>(lx, 1)};
  for (int i = 0; i < lx && w3.size() > 0; ++i)
    own.weights[i] = w3[i] / std::pow(std::cbrt(w3[0]), 2);
  if (!has_w3(own)) fail(SEMTUNE_BAD_ARGUMENT, "w3 is not a product of one set of weights");
  return own;
}

}  // namespace semtune::neko
