// What a kind of kernel provides. docs/dev/architecture.md says how to add one.
#pragma once

#include "kinds/family.hpp"
#include "model/settings.hpp"

namespace semtune::core {

// Makes the problems of one operator.
struct Operator {
  std::string name;
  bool takes_lx = true;          // otherwise lx is 0
  bool takes_numbering = false;  // lx may then be left at 0
  bool serves_any_dim = false;
  bool refuses_lxd = false;
  // Throws if the spec does not suit the operator. lx has been checked.
  std::function<std::shared_ptr<const Problem>(int lx, const ProblemSpec&)> make_problem;
};

// Gathers the operators that share their families, test data and references.
struct Kind {
  std::vector<Operator> operators;
  std::vector<std::vector<Family>> groups;  // a problem takes one as its families
  std::vector<Option> options;              // each writes to Settings::problem
};

}  // namespace semtune::core
