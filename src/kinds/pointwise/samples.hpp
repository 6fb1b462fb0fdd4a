// Samples of the caller's arrays, which take the place of random test data.
#pragma once

#include "kinds/numbering/numbering.hpp"
#include "kinds/pointwise/declaration.hpp"
#include "model/signature.hpp"

namespace semtune::core {

// Keeps the same few elements of each sample. `signature` has the operator's arrays, laid out, and
// `numbering` serves those that have none of their own. Throws if a sample does not fit its array.
void cut_samples(Declaration& op, const Signature& signature, const SharedNumbering& numbering);

// Value q of an array's test data, where it has a sample. The sample's elements are repeated.
inline double sampled(const ArraySpec& array, std::size_t q) {
  return array.sample->values[q % array.sample->values.size()];
}

}  // namespace semtune::core
