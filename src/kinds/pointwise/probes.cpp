#include "kinds/pointwise/probes.hpp"

#include <cmath>

#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/findings.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

using Arrays = PlainKernel::Arrays;

std::vector<double> reals_in(std::string_view bytes, Precision precision) {
  std::vector<double> values(bytes.size() / real_bytes(precision));
  for (std::size_t q = 0; q < values.size(); ++q) values[q] = real_at(bytes, q, precision);
  return values;
}

// Gives the inputs that have no range values of these sizes, with either sign.
Arrays widened(const PointwiseProblem& problem, Arrays arrays, std::span<const double> sizes,
               Random& random) {
  const auto widen = [&](std::size_t n) {
    const Precision precision = precision_of(problem.signature.arrays[n]);
    std::vector<double> values(arrays[n].size() / real_bytes(precision));
    for (double& value : values) {
      value = sizes[static_cast<std::size_t>(random.between(0, static_cast<double>(sizes.size())))];
      if (random.between(0, 3) < 1) value = -value;
    }
    arrays[n] = bytes_of(values, precision);
  };
  const Declaration& op = problem.op;
  for (std::size_t n = 0; n < op.outputs.size(); ++n) {
    if (op.is_vector && op.outputs[n].is_in_place() && !op.outputs[n].range) widen(n);
  }
  for (std::size_t n = 0; n < op.inputs.size(); ++n) {
    if (!op.inputs[n].range && !op.inputs[n].is_struct())
      widen(problem.signature.outputs().size() + n);
  }
  return arrays;
}

// An output may stay at its start only because no data reaches the branch that sets it. So it is
// refused only if there is also a sign that the function works on that start, or on a zero: another
// start is changed, the zero takes the sign of a factor, or a NaN comes through.
bool is_never_set(const PointwiseProblem& problem, PlainKernel& kernel, std::int64_t count,
                  const Arrays& arrays, const Arrays& results, std::size_t n) {
  const Precision precision = precision_of(problem.signature.arrays[n]);
  const double start = neutral_term(problem.op.outputs[n].terms);
  const auto has_only = [&](const std::string& bytes, double one, double other) {
    return std::ranges::all_of(reals_in(bytes, precision),
                               [&](double value) { return value == one || value == other; });
  };
  if (!has_only(arrays[n], start, start) || !has_only(results[n], start, start)) return false;

  // Whole values may choose a branch. None leaves a table's margin if it is used as an index.
  constexpr std::array sizes{0.0, 1e-6, 0.1, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 40.0, 2000.0};
  bool takes_a_sign = false;
  Random random(7);
  for (int turn = 0; turn < 64; ++turn) {
    const std::string result = kernel.results_of(count, widened(problem, arrays, sizes, random))[n];
    if (!has_only(result, start, start)) return false;
    takes_a_sign = takes_a_sign || result != arrays[n];
  }
  // As an index, a NaN might lead anywhere.
  if (std::ranges::none_of(problem.op.inputs, &ArraySpec::is_table)) {
    const Arrays unknown = widened(problem, arrays, std::array{std::nan("")}, random);
    if (!has_only(kernel.results_of(count, unknown)[n], start, start)) return true;
  }
  constexpr double other_start = 1.5;
  Arrays started = arrays;
  started[n] =
      bytes_of(std::vector(arrays[n].size() / real_bytes(precision), other_start), precision);
  return takes_a_sign || !has_only(kernel.results_of(count, started)[n], start, other_start);
}

}  // namespace

void probe_function(const PointwiseProblem& problem, PlainKernel& kernel, std::int64_t count,
                    const Arrays& arrays, const Arrays& results) {
  const Declaration& op = problem.op;
  for (std::size_t n = 0; n < op.inputs.size(); ++n) {
    if (op.inputs[n].is_table() && kernel.results_of(count, arrays, n) != results)
      refuse_read_outside_table(op, n);
  }
  for (std::size_t n = 0; n < op.outputs.size(); ++n) {
    if (!is_never_set(problem, kernel, count, arrays, results, n)) continue;
    const ArraySpec& output = op.outputs[n];
    fail(
        SEMTUNE_VERIFY_FAILED,
        "{0}: the output {1} is {2} for all the data that was tried. It starts at {2}, and not at "
        "the array's value{3}. A factor such as 1/2 is the integer 0. If {1} is set only on a rare "
        "branch, give the inputs ranges that reach it, with semtune_operator_set_range",
        op.name, output.name, neutral_term(output.terms),
        op.is_vector && !output.is_reduced()
            ? ", so to scale the array, declare it with SEMTUNE_IN_PLACE"
            : ", so set it with `=`");
  }
}

}  // namespace semtune::core
