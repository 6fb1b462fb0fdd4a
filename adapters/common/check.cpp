#include "common/check.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace semtune::adapter {
namespace {

// It is far above rounding, since solvers find their matrices to fewer digits than they hold.
double disturbance(Precision precision) { return precision == Precision::f64 ? 0x1p-30 : 0x1p-10; }

// Gives a number from -1 to 1 that is as good as random, and the same for the same seed.
double scattered(std::uint64_t seed) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  seed *= golden_ratio;
  seed = (seed ^ (seed >> 32U)) * golden_ratio;
  return static_cast<double>(static_cast<std::int64_t>(seed)) * 0x1p-63;
}

// The ranks' copies of a node may differ in their last bits, so those do not count.
std::uint64_t leading_bits(double value, Precision precision) {
  return std::bit_cast<std::uint64_t>(value) >> (precision == Precision::f64 ? 32U : 44U);
}

bool is_finite(const Values& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

// Values that are both not finite count as equal, and one of them alone as infinitely far off.
double largest_difference(const Values& one, const Values& other) {
  double largest = 0;
  for (std::size_t n = 0; n < one.size(); ++n) {
    if (std::isfinite(one[n]) != std::isfinite(other[n]))
      return std::numeric_limits<double>::infinity();
    if (std::isfinite(one[n])) largest = std::max(largest, std::abs(one[n] - other[n]));
  }
  return largest;
}

double largest_finite(const Values& values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

Check::Check(ArrayAccess access, Touched touched)
    : access_(std::move(access)),
      touched_(std::move(touched)),
      outputs_before_(read(touched_.outputs)),
      fields_before_(read(touched_.fields)) {}

Check::Contents Check::read(const std::vector<Region>& regions) const {
  Contents contents;
  for (const Region& region : regions) contents.push_back(access_.read(region));
  return contents;
}

void Check::restore() const {
  for (std::size_t n = 0; n < outputs_before_.size(); ++n)
    access_.write(touched_.outputs[n], outputs_before_[n]);
  for (std::size_t n = 0; n < fields_before_.size(); ++n)
    access_.write(touched_.fields[n], fields_before_[n]);
}

void Check::disturb_fields() const {
  const Precision precision = access_.precision();
  std::uint64_t count = 0;
  for (std::size_t n = 0; n < fields_before_.size(); ++n) {
    Values values = fields_before_[n];
    for (double& value : values) {
      const std::uint64_t seed =
          touched_.equal_values_stay_equal ? leading_bits(value, precision) : ++count;
      value *= 1 + disturbance(precision) * scattered(seed);
    }
    access_.write(touched_.fields[n], values);
  }
}

bool Check::needs_solvers_result() {
  if (runs_ == 1) {
    solvers_result_ = read(touched_.outputs);
    restore();
    disturb_fields();
  } else if (runs_ == 2) {
    for (std::size_t n = 0; n < solvers_result_.size(); ++n) {
      const double moved =
          largest_difference(access_.read(touched_.outputs[n]), solvers_result_[n]);
      caused_.push_back(std::isfinite(moved) ? moved : 0);
    }
    restore();
  }
  return runs_++ < 2;
}

// Each output has a scale of its own, since one component of a flow may be far the smallest.
Difference Check::compare(const LargestOverRanks& largest_over_ranks) const {
  const double part = disturbance(access_.precision());
  const bool is_sound = std::ranges::all_of(fields_before_, is_finite) &&
                        std::ranges::all_of(solvers_result_, is_finite);
  // A difference and a scale follow for each output.
  std::vector<double> measures{is_sound ? 0.0 : 1.0};
  for (std::size_t n = 0; n < solvers_result_.size(); ++n) {
    const Values ours = access_.read(touched_.outputs[n]);
    measures.push_back(largest_difference(ours, solvers_result_[n]));
    // The results cannot be known more closely than the fields' change allows.
    measures.push_back(
        std::max({caused_[n] / part, largest_finite(ours), largest_finite(solvers_result_[n])}));
  }
  if (largest_over_ranks) largest_over_ranks(measures);
  Difference difference{.shows_nothing = true};
  for (std::size_t n = 1; n < measures.size() && measures[0] == 0; n += 2) {
    if (measures[n] == 0 && measures[n + 1] == 0) continue;
    difference.shows_nothing = false;
    difference.found = std::max(difference.found, measures[n] / measures[n + 1]);
  }
  difference.is_too_large = difference.found > std::max(part, touched_.accuracy);
  return difference;
}

}  // namespace semtune::adapter
