#pragma once

#include "kinds/pointwise/declaration.hpp"
#include "kinds/problem.hpp"
#include "model/settings.hpp"

namespace semtune::core {

// Throws if there is a misfit. `used` names what the operator would get wrong.
void require_fit(const Declaration& op, std::string_view used, const std::string& misfit);

// Describes a problem whose operator is a declared function. The element and the vector kind derive
// their problems from it.
class PointwiseProblem : public Problem {
 public:
  Declaration op;
  bool has_element_list = false;
  Misfit misfit;

  // For the helper kernels that check a user's function, which have no knobs.
  [[nodiscard]] Source helper_source(const std::string& file, const Target& target, int threads,
                                     const std::string& more_macros = {}) const;

  void check_source(const BuildTools& tools) const override;

 protected:
  // Counts the values that an element has of each sort of array.
  struct Counts {
    int per_field = 1;
    int per_point = 1;
    int per_output = 1;
  };

  // Fills in all that follows from the declaration. An operator with reductions gets a workspace of
  // this many doubles.
  PointwiseProblem(Declaration declared, Precision real, Counts counts,
                   std::int64_t workspace_values);

  // Adds a list of elements to the signature, and the numbering's table if the operator has inputs
  // that need one. lx must be among the parameters. Throws if there are then too many arrays.
  void add_index_arrays(const Settings& settings, bool list);
  // Adapts the test data of the same operator without a numbering.
  [[nodiscard]] std::unique_ptr<TestData> indexed_test_data(std::unique_ptr<TestData> plain) const;
};

}  // namespace semtune::core
