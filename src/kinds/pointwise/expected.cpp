#include "kinds/pointwise/expected.hpp"

#include <cmath>

namespace semtune::core {

double neutral_term(Terms reduction) {
  if (reduction == Terms::min) return HUGE_VAL;
  return reduction == Terms::max ? -HUGE_VAL : 0;
}

void ExpectedTotal::add(long double term) { combine(term, std::isinf(term) ? 0 : std::abs(term)); }

void ExpectedTotal::add(const ExpectedTotal& other) { combine(other.value_, other.scale_); }

void ExpectedTotal::combine(long double value, long double scale) {
  if (reduction_ == Terms::sum) {
    value_ += value;
    scale_ += scale;
    return;
  }
  value_ = reduction_ == Terms::min ? std::min(value_, value) : std::max(value_, value);
  scale_ = std::max(scale_, scale);
}

Verdict ExpectedTotal::judge(const std::string& name, double result, double tolerance) const {
  if (result == value_) return {};
  const auto error = static_cast<double>(std::abs(result - value_) / scale_);
  if (error <= tolerance) return {.error = error};
  return {.fault = fmt::format("{} is {}, not {}", name, result, static_cast<double>(value_)),
          .error = error};
}

double tolerance_of(const PointwiseProblem& problem, double usual) {
  return problem.op.tolerance.value_or(
      problem.op.ill_conditioned ? std::sqrt(epsilon(problem.precision)) : usual);
}

void require_finite_reference(const PointwiseProblem& problem, std::size_t output,
                              std::span<const double> values) {
  const ArraySpec& declared = problem.op.outputs[output];
  const Precision precision = precision_of(problem.signature.arrays[output]);
  const auto is_usable = [&](double value) {
    return std::isfinite(rounded(value, precision)) || value == neutral_term(declared.terms);
  };
  if (std::ranges::all_of(values, is_usable)) return;
  fail(SEMTUNE_VERIFY_FAILED,
       "{}: the reference itself gives {} a value that is not finite on the test data, where {} "
       "from 0.5 to 1.5 unless told otherwise; give the inputs their true ranges with "
       "semtune_operator_set_range, or samples with semtune_operator_set_sample",
       problem.title(), declared.name,
       problem.op.is_vector ? "all values lie" : "fields lie from -1 to 1 and other inputs");
}

bool merge_verdict(Verdict& so_far, const Verdict& next) {
  if (!next.ok() || next.error > so_far.error) so_far = next;
  return so_far.ok();
}

}  // namespace semtune::core
