// Reads an operator of libCEED as one of semtune's.
#pragma once

#include <string>
#include <vector>

#include "libceed/bases.hpp"
#include "libceed/space.hpp"

namespace semtune::ceed {

// Describes one array of semtune's operator. The QFunction's arguments for the values and the
// gradient of one vector share it.
struct Operand {
  CeedVector vector;  // it may be CEED_VECTOR_ACTIVE
  std::shared_ptr<const Space> space;
  int lx;  // 0 if the values stay at the points
  bool has_values = false;
  bool has_gradients = false;

  [[nodiscard]] bool is_active() const { return vector == CEED_VECTOR_ACTIVE; }
};

// Describes one input or output of the QFunction.
struct Argument {
  CeedEvalMode mode;
  int size;
  double scale = 1;
  std::size_t operand = 0;  // the weights have none
};

// Holds the inputs, or the outputs. The operands with nodes come first, and of those the active.
struct Side {
  std::vector<Operand> operands;
  std::vector<Argument> arguments;
};

// Holds all that does not change between the calls of an operator.
struct Description {
  // Throws Unsuited unless semtune can serve it.
  Description(CeedOperator op, Spaces& spaces);

  // Throws Unsuited unless the first input and the first output are the only active ones, and
  // alike.
  void require_square() const;

  std::int64_t elements;
  int dim = 0;
  int lx = 0;      // the most nodes that an operand has along one direction
  int points = 0;  // along one direction
  Rules rules{};
  Side inputs, outputs;
};

}  // namespace semtune::ceed
