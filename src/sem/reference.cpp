#include "sem/reference.hpp"

#include "sem/tensor.hpp"

namespace semtune::core::reference {
namespace {

Triple triple_at(const Basis& basis, Inputs in, int first, int second, int third) {
  return {values_at(basis, in[first]), values_at(basis, in[second]), values_at(basis, in[third])};
}

// `factors` is h1, g11, g22, g33, g12, g13, g23.
Values helmholtz(const Basis& basis, const double* u, Inputs factors) {
  const Triple du = gradient(basis, values_at(basis, u));
  const Values h1 = values_at(basis, factors[0]);
  return weak_divergence(basis, {h1 * inner(triple_at(basis, factors, 1, 4, 5), du),
                                 h1 * inner(triple_at(basis, factors, 4, 2, 6), du),
                                 h1 * inner(triple_at(basis, factors, 5, 6, 3), du)});
}

}  // namespace

void ax_helm(const Basis& basis, Outputs out, Inputs in) {
  store(helmholtz(basis, in[0], in.subspan(1)), out[0]);
}

}  // namespace semtune::core::reference
