#include "libceed/outputs.hpp"

#include <algorithm>

namespace semtune::ceed {

std::vector<CeedVector> output_vectors_of(CeedOperator op) {
  std::vector<CeedVector> vectors;
  if (get(CeedOperatorIsComposite, op)) {
    for (CeedOperator part : parts_of(op))
      std::ranges::copy(output_vectors_of(part), std::back_inserter(vectors));
    return vectors;
  }
  CeedInt count = 0;
  CeedOperatorField* fields = nullptr;
  call(CeedOperatorGetFields(op, nullptr, nullptr, &count, &fields));
  for (CeedOperatorField field : std::span(fields, count))
    vectors.push_back(borrow(CeedOperatorFieldGetVector, field, CeedVectorDestroy));
  return vectors;
}

void clear_outputs(CeedOperator op, CeedVector out) {
  std::vector<CeedVector> vectors = output_vectors_of(op);
  // In 0.12, a single operator leaves a vector alone that none of its outputs takes.
  if (!is_release_0_12 || get(CeedOperatorIsComposite, op) ||
      std::ranges::count(vectors, CEED_VECTOR_ACTIVE) > 0)
    vectors.push_back(out);
  for (CeedVector vector : vectors) {
    if (is_vector(vector)) call(CeedVectorSetValue(vector, 0));
  }
}

}  // namespace semtune::ceed
