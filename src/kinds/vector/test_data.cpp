#include "kinds/vector/test_data.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/pointwise/samples.hpp"

namespace semtune::core {

std::vector<double> random_values(const ArraySpec& array, std::int64_t count, Range range,
                                  Random& random) {
  std::vector<double> values(count);
  for (double& value : values) {
    value = array.type == ValueType::byte
                ? std::floor(random.between(0, 256))
                : rounded(random.between(range.least, range.most), precision_of(array));
  }
  return values;
}

double value_at(const ArraySpec& array, std::string_view bytes, std::size_t n) {
  if (array.type == ValueType::byte) return static_cast<unsigned char>(bytes[n]);
  return real_at(bytes, n, precision_of(array));
}

VectorTestData::VectorTestData(const VectorProblem& problem, std::int64_t largest_size)
    : problem_(problem),
      largest_size_(largest_size),
      distinct_((largest_size / run_values + 1) * run_values),
      values_(problem.signature.arrays.size()),
      contents_(values_.size()) {
  Random random(1);
  const Signature signature = problem.signature.with_list_length(max_listed_vectors);
  // Without a range the values are positive, so that a function may divide by them or take roots.
  const auto fill = [&](std::size_t n, const ArraySpec& declared) {
    const ArraySpec& array = signature.arrays[n];
    std::vector<double> values =
        random_values(array, array.places_for(distinct_) * array.components(),
                      declared.range.value_or(Range{0.5, 1.5}), random);
    for (std::size_t q = 0; q < values.size(); ++q)
      values[q] = as_read_from(array, declared.sample ? sampled(declared, q) : values[q],
                               problem.precision);
    set_values(n, std::move(values));
    if (!array.is_struct()) return;
    contents_[n] = array.example;
    std::memcpy(values_[n].data(), array.example.data(), array.example.size());
  };
  const Declaration& op = problem.op;
  for (std::size_t n = 0; n < op.outputs.size(); ++n) {
    if (op.outputs[n].is_in_place()) fill(n, op.outputs[n]);
  }
  for (std::size_t n = 0; n < op.inputs.size(); ++n)
    fill(signature.outputs().size() + n, op.inputs[n]);
}

void VectorTestData::set_values(std::size_t array, std::vector<double> values) {
  const ArraySpec& declared = problem_.signature.arrays[array];
  contents_[array] = declared.type == ValueType::byte
                         ? raw_bytes_of(std::vector<unsigned char>(values.begin(), values.end()))
                         : bytes_of(values, precision_of(declared));
  values_[array] = std::move(values);
}

std::vector<TestSize> VectorTestData::sizes() const {
  return {{.elements = 0},
          {.elements = 1},
          {.elements = 67, .misaligned = true},
          {.elements = largest_size_, .misaligned = true},
          {.elements = largest_size_}};
}

Verdict VectorTestData::judge_values(const Arrangement& arrangement, std::size_t array,
                                     std::string_view output, std::span<const double> expected,
                                     double tolerance) const {
  const ArraySpec& declared = problem_.signature.arrays[array];
  const double scale =
      std::abs(std::ranges::max(expected, {}, [](double x) { return std::abs(x); }));
  Verdict verdict;
  const int components = declared.components();
  for (std::int64_t q = 0; q < arrangement.elements() * components; ++q) {
    const double value = value_at(declared, output, q);
    const double due =
        expected[arrangement.original_of(q / components) * components + q % components];
    if (value == due) continue;
    const double error = std::abs(value - due) / scale;
    if (std::isnan(error) || error > tolerance_for(declared, tolerance)) {
      return {.fault = fmt::format("with {} values, {}[{}] is {}, not {}", arrangement.elements(),
                                   declared.name, q, value, due),
              .error = error};
    }
    verdict.error = std::max(verdict.error, error);
  }
  return verdict;
}

ExpectedTotal VectorTestData::total_of(const Arrangement& arrangement, Terms reduction,
                                       std::span<const double> terms) {
  const std::size_t used = std::min<std::size_t>(terms.size(), arrangement.elements());
  std::vector of_run(terms.size() / run_values, ExpectedTotal(reduction));
  for (std::size_t q = 0; q < used; ++q) of_run[q / run_values].add(terms[q]);
  ExpectedTotal total(reduction);
  std::int64_t q = 0;
  for (; q + run_values <= arrangement.elements(); q += run_values)
    total.add(of_run[arrangement.original_of(q) / run_values]);
  for (; q < arrangement.elements(); ++q) total.add(terms[arrangement.original_of(q)]);
  return total;
}

}  // namespace semtune::core
