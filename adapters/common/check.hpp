// Compares one call's results with those of the solver's own code.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/arrays.hpp"

namespace semtune::adapter {

template <class Arrays = std::initializer_list<const void*>>
std::vector<Region> regions(const Arrays& arrays, std::int64_t values) {
  std::vector<Region> all;
  all.reserve(arrays.size());
  for (const void* array : arrays) all.push_back({array, values});
  return all;
}

// Lists the arrays of a call that a check has to know.
struct Touched {
  std::vector<Region> outputs;
  std::vector<Region>
      fields;  // what the results depend on, and all else that the solver overwrites
  // An iterative solve does not converge unless the copies of a node keep one value.
  bool equal_values_stay_equal = false;
  // An ill-conditioned formula loses digits that no change of its fields shows. Two right results
  // may then differ by this part.
  double accuracy = 0;
};

// Replaces each value by the largest that any rank has.
using LargestOverRanks = std::function<void(std::span<double>)>;

// Says how far two results are apart, as a part of their size or of the terms that made them.
struct Difference {
  double found = 0;
  bool is_too_large = false;
  bool shows_nothing = false;  // the results are all zero, or the solver's values are not finite
};

// Keeps copies of a call's arrays, so that each run starts from the same values.
//
// A result may be nothing but rounding, as the derivative of a constant is, and then its own size
// is no measure of a difference. So the solver's code runs a second time, on fields that are
// changed in a late digit, and a difference is too large only if it is more than that has caused.
class Check {
 public:
  Check(ArrayAccess access, Touched touched);

  // The solver's own code has to run after each call that returns true. After the first that does
  // not, the arrays hold what they held at first.
  bool needs_solvers_result();

  // Takes what the outputs hold now for semtune's result. Work that involves other ranks passes a
  // function, so that all come to one verdict.
  [[nodiscard]] Difference compare(const LargestOverRanks& largest_over_ranks) const;

  // Gives the arrays their first values back.
  void restore() const;

 private:
  using Contents = std::vector<Values>;

  [[nodiscard]] Contents read(const std::vector<Region>& regions) const;
  void disturb_fields() const;

  ArrayAccess access_;
  Touched touched_;
  Contents outputs_before_;
  Contents fields_before_;
  int runs_ = 0;
  Contents solvers_result_;
  std::vector<double> caused_;  // the most that the disturbance has changed each output
};

}  // namespace semtune::adapter
