#pragma once

#include "kinds/pointwise/declaration.hpp"

namespace semtune::core {

// Each form has the family of the same name.
enum class VectorForm : std::uint8_t {
  stream,       // its function is called for each value
  reduce,       // the same, with sums, minima or maxima among the outputs
  cluster,      // it has one result per run of values
  list_stream,  // each vector of a list adds a term to its output
  list_reduce   // it has one sum for each vector of a list
};
inline Words words(VectorForm /*type*/) {
  return {"stream", "reduce", "cluster", "list_stream", "list_reduce"};
}

// Declares an operator on plain vectors. The last three forms have functions of their own in place
// of `pointwise`, and their test data knows their results.
struct VectorOperator {
  Declaration declared;
  VectorForm form = VectorForm::stream;
  Terms within_cluster = Terms::sum;
};

VectorOperator with_pointwise_form(const Declaration& declared);

std::vector<VectorOperator> built_in_vector_operators();

}  // namespace semtune::core
