// The inputs of a user's kernel at one set of sizes, and the outputs that are due.
#pragma once

#include "kinds/raw/problem.hpp"

namespace semtune::core {

// Holds bytes for each argument, numbered as in the description.
struct RawCase {
  // Makes the inputs. Throws if a sample does not suit the sizes, or if a struct has none.
  RawCase(const RawProblem& problem, std::vector<std::int64_t> chosen_sizes);

  // Takes a reference's outputs as what is due. Throws if they could not tell right from wrong.
  void expect(Words outputs, const std::string& reference);
  // Compares an output with what is due, and raises `error` to the largest that it finds.
  void judge(std::size_t argument, std::string_view output, Verdict& verdict) const;

  std::shared_ptr<const KernelDescription> kernel;
  std::vector<std::int64_t> sizes;
  // An array that is only written starts with values that no kernel should leave there.
  Words inputs;
  Words expected;
  std::vector<double> scales;  // the mean size of an output's values
  bool needs_same_bits = false;
};

// Gives smaller sizes that no block divides, as far as the rules allow, since a plan takes any
// sizes and most faults are at the ends. There are none if the sizes are fixed, or tied to a
// sample.
std::optional<std::vector<std::int64_t>> odd_sizes(const RawProblem& problem,
                                                   const KernelVariables& of_default);

}  // namespace semtune::core
