#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "support/keywords.hpp"

namespace semtune::core {

// Each form has the family of the same name.
enum class VectorForm : std::uint8_t {
  stream,  // it has one result per value
  reduce,  // it has one sum of all values
  cluster  // it has one result per run of values
};
inline Words words(VectorForm /*type*/) { return {"stream", "reduce", "cluster"}; }

// Gives a stream's new value from the old one and the inputs, a reduction's term from the inputs,
// or a cluster's result from its values.
using VectorReference = std::function<long double(std::span<const long double>)>;

// Declares an operator on plain vectors. Its inputs are the scalars, and then the vectors.
struct VectorOperator {
  std::string name;
  VectorForm form = VectorForm::stream;
  std::string output = "r";
  Words scalars;
  Words vectors;
  bool in_place = false;
  bool bytewise = false;
  VectorReference reference;
};

std::vector<VectorOperator> built_in_vector_operators();

}  // namespace semtune::core
