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

  [[nodiscard]] IndexedOperator indexed() const { return {op, signature, mesh_sizes_}; }

  [[nodiscard]] Binding bind() const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data_on_callers_mesh() const override;
  void check_source(const BuildTools& tools) const override;

 protected:
  // Fills in all that follows from the declaration, whose arrays have their `nodes_1d` if they are
  // an element operator's. One with reductions gets a workspace of this many doubles.
  PointwiseProblem(Declaration declared, const ProblemSpec& spec, int workspace_values);

  // Adds a list of elements to the signature, and the tables of the numberings that its arrays
  // need. lx must be among the parameters. Throws if there are then too many arrays.
  void add_index_arrays(const ProblemSpec& spec, bool list);

  [[nodiscard]] const Meshes& meshes() const { return meshes_; }

 private:
  void add_meshes(const ProblemSpec& spec);
  void add_tables_of_meshes();

  std::vector<ElementSize> mesh_sizes_;
  Meshes meshes_;  // the caller's, of which the offline job has none
};

}  // namespace semtune::core
