// What a kind of kernel provides. docs/architecture.md says how to add one.
#pragma once

#include "kinds/family.hpp"
#include "model/settings.hpp"

namespace semtune::core {

// Makes the problems of one operator.
struct Operator {
  std::string name;
  bool takes_lx = true;          // otherwise lx is 0
  bool takes_numbering = false;  // lx may then be left at 0
  std::string refused_option;  // an option of its kind that has no meaning for it, if there is one
  // Throws if the settings do not suit the operator. lx has been checked.
  std::function<std::shared_ptr<const Problem>(int lx, const Settings&)> make_problem;
};

// Gathers the operators that share their families, test data and references.
struct Kind {
  std::vector<Operator> operators;
  std::vector<Family> families;  // in the order of preference that settles ties
  std::vector<Option> options;   // each writes to Settings::kind_options
};

}  // namespace semtune::core
