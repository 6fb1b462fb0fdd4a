#pragma once

#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

// Marks the built-in operators that are more than a function at a point. No user's operator is.
enum class ElementForm : std::uint8_t {
  pointwise,
  advection,  // it also defines `speeds`, and so the family convect can run it
  diagonal    // it is compiled with the squares of D's entries
};

// Declares an operator on elements.
struct ElementOperator {
  Declaration declared;
  ElementForm form = ElementForm::pointwise;
  bool gives_metrics = false;  // those off the diagonal are small differences of the coordinates

  [[nodiscard]] bool takes_lxd() const { return form != ElementForm::diagonal; }
};

std::vector<ElementOperator> built_in_element_operators();

}  // namespace semtune::core
