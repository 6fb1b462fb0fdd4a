// Runs Neko's element operators, each of which is a built-in with one basis.
#pragma once

#include "neko/entries/basis.hpp"
#include "neko/program.hpp"

namespace semtune::neko {

// Holds the arguments of an element operator. `call.work` has its lx.
struct ElementArguments {
  Outputs outputs;
  Inputs fields;
  Inputs coefficients;
  Matrices matrices;
  int elements;
};

void take_element_operator(Adapter& adapter, const Call& call, const Operation& op,
                           const ElementArguments& arguments);

}  // namespace semtune::neko
