// Reads a QFunction, and writes the function of semtune's operator around it.
#pragma once

#include <cstdint>

#include "libceed/description.hpp"

namespace semtune::ceed {

// Holds a copy of a context's bytes. It is empty if there is none.
using ContextWords = std::vector<std::uint64_t>;

// Refers to the QFunction of an operator.
class QFunction {
 public:
  explicit QFunction(CeedOperator op);

  // Pins and profiles know its operator by this.
  [[nodiscard]] const std::string& name() const { return name_; }

  // The program's own build of it. It is null if that cannot be called on a copy of the context.
  [[nodiscard]] CeedQFunctionUser on_host() const;

  void read_context(ContextWords& words) const;

  // Throws Unsuited if there is no source. The operands are named out0, out1, in0 and so on.
  [[nodiscard]] std::string source(const Description& op, std::size_t context_words,
                                   bool reports_errors) const;
  [[nodiscard]] std::string include_path() const;

 private:
  CeedQFunction function_;
  Ceed ceed_;
  std::string kernel_name_;
  std::string name_;
};

}  // namespace semtune::ceed
