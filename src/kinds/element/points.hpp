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
  int dim = 3;
  PointRule rule = PointRule::gll;  // of the nodes of an array with a size of its own

  // Has one size.
  ElementPoints(const Basis& basis) : nodes(basis), points(basis) {}
  // Throws if the options do not fit lx, or each other.
  ElementPoints(int lx, const ProblemSpec& spec);

  // The matrix to the points from the nodes of an array with this lx, where 0 is the operator's.
  // There is none if they are the same. Throws if the points are not known.
  [[nodiscard]] std::optional<Interpolation> interpolation_from(int lx) const;

  [[nodiscard]] Parameters parameters() const;
};

// The options basis, lxd, quadrature and dim.
std::vector<Option> point_options();

}  // namespace semtune::core
