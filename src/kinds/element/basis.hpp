#pragma once

#include <string>
#include <vector>

#include "model/parameters.hpp"
#include "support/keywords.hpp"

namespace semtune::core {

enum class BasisKind : std::uint8_t { gll, gauss };
inline Words words(BasisKind /*type*/) { return {"gll", "gauss"}; }

// Holds the nodes of an element along one direction, their weights, and the derivative on them.
struct Basis {
  std::string name;                // gll, gauss or own
  std::vector<double> derivative;  // column-major
  std::vector<double> weights;
  std::vector<double> nodes;  // a caller's own basis may have none

  [[nodiscard]] int lx() const { return static_cast<int>(weights.size()); }
  [[nodiscard]] double d(int i, int l) const { return derivative[i + weights.size() * l]; }
};

// The result is correct to about the last bit, exactly symmetric, and the same on every host.
Basis make_basis(BasisKind kind, int lx);

// Copies a caller's basis. `nodes` may be null. Throws if a value is not finite.
Basis own_basis(int lx, const double* derivative, const double* weights, const double* nodes);

}  // namespace semtune::core
