#pragma once

#include <optional>

#include "kinds/element/basis.hpp"
#include "model/settings.hpp"

namespace semtune::core {

// Says where an element's fields are stored, and where its operator is evaluated.
struct ElementPoints {
  Basis nodes;
  Basis points;  // with one size, the same
  std::optional<Interpolation> interpolation;
  bool interpolation_is_own = false;
  Misfit misfit;

  // Has one size.
  ElementPoints(const Basis& basis) : nodes(basis), points(basis) {}
  // Throws if the options do not fit lx, or each other.
  ElementPoints(int lx, const ProblemSpec& spec);

  [[nodiscard]] Parameters parameters() const;
};

// The options basis, lxd and quadrature.
std::vector<Option> point_options();

}  // namespace semtune::core
