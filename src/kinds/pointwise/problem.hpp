#pragma once

#include "kinds/pointwise/binding.hpp"

namespace semtune::core {

// Throws if there is a misfit. `used` names what the operator would get wrong.
void require_fit(const Declaration& op, std::string_view used, const std::string& misfit);

// Describes a problem whose operator is a declared function. The element and the vector kind derive
// their problems from it.
class PointwiseProblem : public Problem {
 public:
  Declaration op;
  Misfit misfit;

  // For the helper kernels that check a user's function, which have no knobs.
  [[nodiscard]] Source helper_source(const std::string& file, const Target& target, int threads,
                                     const std::string& more_macros = {}) const;

  [[nodiscard]] IndexedOperator indexed() const { return {op, signature, lx()}; }

  [[nodiscard]] Binding bind() const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data_for(Binding&& binding) const override;
  void check_source(const BuildTools& tools) const override;

 protected:
  // Counts the nodes and the points of an element.
  struct Counts {
    int nodes = 1;
    int points = 1;
  };

  // Fills in all that follows from the declaration. An operator with reductions gets a workspace of
  // this many doubles.
  PointwiseProblem(Declaration declared, Precision real, Counts counts, int workspace_values);

  // Adds a list of elements to the signature, and the numbering's table if the operator has inputs
  // that need one. lx must be among the parameters. Throws if there are then too many arrays.
  void add_index_arrays(const ProblemSpec& spec, bool list);
};

}  // namespace semtune::core
