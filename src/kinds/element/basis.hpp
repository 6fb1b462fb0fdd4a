#pragma once

#include "model/basis.hpp"
#include "model/parameters.hpp"
#include "support/keywords.hpp"

namespace semtune::core {

enum class BasisKind : std::uint8_t { gll, gauss };
inline Words words(BasisKind /*type*/) { return {"gll", "gauss"}; }

// The result is correct to about the last bit, exactly symmetric, and the same on every host.
Basis make_basis(BasisKind kind, int lx);

// Copies a caller's basis. `nodes` may be null. Throws if a value is not finite.
Basis own_basis(int lx, const double* derivative, const double* weights, const double* nodes);

}  // namespace semtune::core
