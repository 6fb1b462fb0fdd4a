#include "neko/basis.hpp"

#include <cmath>

#include "sem/basis.hpp"
#include "sem/tensor.hpp"
#include "verify/reals.hpp"

namespace semtune::neko {
namespace {

using namespace core;

struct Reader {
  const Device& device;
  Precision precision;
  void* stream;

  [[nodiscard]] Values read(const void* memory, int count) const {
    std::string bytes(count * (precision == Precision::f64 ? sizeof(double) : sizeof(float)), '\0');
    device.copy(bytes.data(), memory, bytes.size(), Direction::to_host, stream);
    device.synchronize(stream);
    Values values(count);
    for (int n = 0; n < count; ++n) values[n] = real_at(bytes, n, precision);
    return values;
  }

  // Neko finds its nodes by an iteration that stops short of the last digits.
  [[nodiscard]] bool agree(const Values& a, const Values& b) const {
    const double tolerance = (precision == Precision::f64 ? 1e-11 : 1e-4) * std::abs(a).max();
    return std::ranges::all_of(Values(std::abs(a - b)),
                               [&](double miss) { return miss <= tolerance; });
  }
};

Values matrix_of(const Reader& reader, const Matrices& matrices, int lx) {
  const std::size_t n = lx;
  std::vector<Values> all;
  for (const void* matrix : matrices.plain) {
    if (matrix != nullptr) all.push_back(reader.read(matrix, lx * lx));
  }
  for (const void* matrix : matrices.transposed) {
    if (matrix != nullptr)
      all.emplace_back(reader.read(matrix, lx * lx)[std::gslice(0, {n, n}, {1, n})]);
  }
  if (all.empty()) fail(SEMTUNE_BAD_ARGUMENT, "the derivative matrices are null");
  for (const Values& other : all) {
    if (!reader.agree(all.front(), other))
      fail(SEMTUNE_BAD_ARGUMENT, "the derivative matrices are not one matrix and its transpose");
  }
  return all.front();
}

}  // namespace

Basis recognise_basis(const Device& device, Precision precision, const Matrices& matrices, int lx,
                      void* stream) {
  const Reader reader{device, precision, stream};
  const Values d = matrix_of(reader, matrices, lx);
  const Values w3 = matrices.w3 != nullptr ? reader.read(matrices.w3, lx * lx * lx) : Values();
  const auto has_w3 = [&](const Basis& basis) {
    return w3.size() == 0 || reader.agree(w3, volume_weights(basis));
  };
  for (const BasisKind kind : {BasisKind::gll, BasisKind::gauss}) {
    Basis known = make_basis(kind, lx);
    if (reader.agree(d, {known.derivative.data(), d.size()}) && has_w3(known)) return known;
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
