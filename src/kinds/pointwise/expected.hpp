// What the test data of element operators and of vector kernels have in common.
#pragma once

#include "kinds/pointwise/problem.hpp"

namespace semtune::core {

// This is a fraction of the sum of the terms' sizes. One term that is missed in 2^30, or a sum that
// is kept in f32, is far outside it.
constexpr double sum_tolerance = 0x1p-36;

// The term that has no effect on a reduction, or 0 for any other output.
double neutral_term(Terms reduction);

// Holds the result that a reduction must have, and the scale against which its error is measured.
class ExpectedTotal {
 public:
  explicit ExpectedTotal(Terms reduction)
      : reduction_(reduction), value_(neutral_term(reduction)) {}

  void add(long double term);
  void add(const ExpectedTotal& other);

  [[nodiscard]] Verdict judge(const std::string& name, double result, double tolerance) const;

 private:
  void combine(long double value, long double scale);

  Terms reduction_;
  long double value_;
  long double scale_ = 0;
};

// The tolerance that the declaration asks for, or else `usual`.
double tolerance_of(const PointwiseProblem& problem, double usual);

// Throws unless the reference has given this output usable values. Without this check, every kernel
// would be reported as wrong.
void require_finite_reference(const PointwiseProblem& problem, std::size_t output,
                              std::span<const double> values);

// Keeps the first fault, or else the largest error. Returns whether all is still well.
bool merge_verdict(Verdict& so_far, const Verdict& next);

// An array that is stored with fewer digits is held to no more than it has.
inline double tolerance_for(const ArraySpec& array, double tolerance) {
  return array.type == ValueType::f32 ? std::max(tolerance, epsilon(Precision::f32)) : tolerance;
}

// Rounds a value of test data, so that the kernel and the reference work on the same.
inline double as_read_from(const ArraySpec& array, double value, Precision arithmetic) {
  if (array.type == ValueType::f32) arithmetic = Precision::f32;
  return array.type == ValueType::f32 || array.is_per_point() ? rounded(value, arithmetic) : value;
}

inline Precision precision_of(const ArraySpec& array) {
  return array.type == ValueType::f32 ? Precision::f32 : Precision::f64;
}

}  // namespace semtune::core
