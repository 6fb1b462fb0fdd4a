#include "kinds/raw/test_case.hpp"

#include <cmath>
#include <cstring>

#include "kinds/raw/long_arrays.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

// These bytes make a NaN, or an integer that a kernel is unlikely to mean.
char unwritten_byte(const KernelArgument& argument) {
  return is_real(argument.type) ? '\xff' : '\x7b';
}

template <class Value>
Value value_at(std::string_view bytes, std::int64_t place) {
  Value value;
  std::memcpy(&value, &bytes[place * sizeof(Value)], sizeof(Value));
  return value;
}

template <class Value>
bool has_same_bits(std::string_view one, std::string_view other, std::int64_t place) {
  return one.substr(place * sizeof(Value), sizeof(Value)) ==
         other.substr(place * sizeof(Value), sizeof(Value));
}

std::string random_values(const KernelArgument& argument, const KernelVariables& variables,
                          unsigned seed) {
  const long double least = argument.range[0].with(variables);
  const long double most = argument.range[1].with(variables);
  std::string bytes(argument.bytes_with(variables), '\0');
  if (std::int64_t trial = 0; least > most || !store_number(argument.type, least, &trial) ||
                              !store_number(argument.type, most, &trial)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the test data of {} are from {} to {}, which is no range of the type {}", argument.name,
         least, most, name_of(argument.type));
  }
  const auto width = static_cast<double>(most - least) + (is_real(argument.type) ? 0 : 1);
  Pieces(bytes.size()).run([&](std::size_t piece, std::size_t start, std::size_t length) {
    Random random(seed + (piece << 8U));
    with_type(argument.type, [&]<class Value>(Value value) {
      for (std::size_t at = start; at < start + length; at += sizeof(Value)) {
        const double step = random.between(0, width);
        value = static_cast<Value>(least + (std::is_integral_v<Value> ? std::floor(step) : step));
        std::memcpy(&bytes[at], &value, sizeof(Value));
      }
    });
  });
  return bytes;
}

std::string input_of(const KernelArgument& argument, const KernelVariables& variables,
                     unsigned seed) {
  if (argument.value) return {};
  const std::size_t bytes = argument.bytes_with(variables);
  // NOLINTNEXTLINE(modernize-return-braced-init-list): braces would make two characters.
  if (argument.access == Access::write || argument.access == Access::scratch)
    return std::string(bytes, unwritten_byte(argument));
  if (!argument.sample && argument.type == ArgumentType::structure)
    fail(SEMTUNE_BAD_ARGUMENT,
         "the struct {} needs a sample, since random bytes would mean nothing", argument.name);
  if (!argument.sample) return random_values(argument, variables, seed);
  if (argument.sample->size() != bytes) {
    fail(SEMTUNE_BAD_ARGUMENT, "the sample of {} has {} values, but these sizes call for {}",
         argument.name, argument.sample->size() / argument.value_bytes,
         bytes / argument.value_bytes);
  }
  return *argument.sample;
}

// Throws if the reference has computed a NaN.
template <class Value>
double mean_size(std::string_view values, std::string_view before, const std::string& subject) {
  double sum = 0;
  double count = 0;
  for (std::int64_t n = 0; n < std::ssize(values) / static_cast<int>(sizeof(Value)); ++n) {
    const auto value = static_cast<double>(value_at<Value>(values, n));
    if (std::isnan(value) && !has_same_bits<Value>(values, before, n)) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "{}[{}]: give its inputs a range or a sample, and check their counts and its access",
           subject, n);
    }
    if (!std::isfinite(value)) continue;
    sum += std::abs(value);
    ++count;
  }
  return sum / std::max(count, 1.0);
}

template <class Value>
Verdict compare_values(std::string_view found, std::string_view due, std::int64_t begin,
                       std::int64_t end, double scale, double tolerance) {
  Verdict verdict;
  for (std::int64_t n = begin; n < end; ++n) {
    if (has_same_bits<Value>(found, due, n)) continue;
    const auto value = value_at<Value>(found, n);
    const auto wanted = value_at<Value>(due, n);
    const double error = std::abs(static_cast<double>(value) - static_cast<double>(wanted)) /
                         std::max({std::abs(static_cast<double>(wanted)), scale, 1e-300});
    const bool is_near = std::is_floating_point_v<Value> && error <= tolerance;
    if (!is_near) return {.fault = fmt::format("[{}] is {}, but should be {}", n, value, wanted)};
    verdict.error = std::max(verdict.error, error);
  }
  return verdict;
}

double bytes_of_arrays(const KernelDescription& kernel, const KernelVariables& variables) {
  double bytes = 0;
  for (const KernelArgument& argument : kernel.arguments) {
    const std::int64_t count =
        argument.count ? argument.count->try_with(variables).value_or(-1) : 1;
    if (count < 0) return unlimited;
    bytes += static_cast<double>(count) * argument.value_bytes;
  }
  return bytes;
}

}  // namespace

RawCase::RawCase(const RawProblem& problem, std::vector<std::int64_t> chosen_sizes)
    : kernel(problem.kernel), sizes(std::move(chosen_sizes)), scales(kernel->arguments.size()) {
  KernelVariables variables{};
  std::ranges::copy(sizes, variables.begin() + first_size);
  for (const KernelArgument& argument : kernel->arguments)
    inputs.push_back(input_of(argument, variables, inputs.size() + 1));
}

void RawCase::expect(Words outputs, const std::string& reference) {
  expected = std::move(outputs);
  bool has_any_effect = false;
  for (std::size_t n = 0; n < expected.size(); ++n) {
    const KernelArgument& argument = kernel->arguments[n];
    if (!argument.is_compared()) continue;
    has_any_effect = has_any_effect || expected[n] != inputs[n];
    if (argument.access == Access::write && expected[n] == inputs[n] && !inputs[n].empty()) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "{} leaves no value in {}; if it adds to that array, its access is in_place", reference,
           argument.name);
    }
    scales[n] = with_type(argument.type, [&]<class Value>(Value) {
      return mean_size<Value>(expected[n], inputs[n],
                              fmt::format("{} gives NaN in {}", reference, argument.name));
    });
  }
  if (!has_any_effect)
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} changes no array, so nothing could be checked: give its inputs a range or a sample",
         reference);
}

void RawCase::judge(std::size_t argument, std::string_view output, Verdict& verdict) const {
  const KernelArgument& described = kernel->arguments[argument];
  const std::string_view due = expected[argument];
  const Pieces pieces(output.size());
  std::vector<Verdict> parts(pieces.count());
  pieces.run([&](std::size_t piece, std::size_t start, std::size_t bytes) {
    if (output.substr(start, bytes) == due.substr(start, bytes)) return;
    parts[piece] = with_type(described.type, [&]<class Value>(Value) {
      return compare_values<Value>(output, due, start / sizeof(Value),
                                   (start + bytes) / sizeof(Value), scales[argument],
                                   needs_same_bits ? -1 : described.tolerance);
    });
  });
  for (const Verdict& part : parts) {
    verdict.error = std::max(verdict.error, part.error);
    if (verdict.ok() && !part.ok()) verdict.fault = described.name + part.fault;
  }
}

std::optional<std::vector<std::int64_t>> odd_sizes(const RawProblem& problem,
                                                   const KernelVariables& of_default) {
  // A smaller size is likely to be a count of components or a width, and stays as it is.
  constexpr std::int64_t least_changed = 32;
  constexpr double enough_bytes = 4 << 20;
  const KernelDescription& kernel = *problem.kernel;
  if (std::ranges::any_of(kernel.arguments, [](const KernelArgument& argument) {
        return argument.sample && argument.count && has_size(*argument.count);
      }))
    return std::nullopt;
  KernelVariables reduced = of_default;
  const std::span sizes = std::span(reduced).subspan(first_size, problem.sizes.size());
  while (!sizes.empty() && bytes_of_arrays(kernel, reduced) > enough_bytes &&
         std::ranges::max(sizes) > 16 * least_changed)
    *std::ranges::max_element(sizes) /= 2;

  // The rules may ask for multiples of a power of two, or for sizes that are equal.
  for (std::int64_t step = 1; step <= 1024; step *= 2) {
    for (const std::int64_t apart : {2, 0}) {
      KernelVariables trial = reduced;
      std::vector<std::int64_t> chosen;
      for (const std::int64_t size : sizes) {
        const std::int64_t steps = ((size / step - 2) | 1) - apart * std::ssize(chosen);
        chosen.push_back(size >= least_changed && steps > 0 ? steps * step : size);
      }
      std::ranges::copy(chosen, trial.begin() + first_size);
      const auto holds = [&](const Expression& rule) {
        return rule.holds(trial) ||
               (has_knob(rule) && kernel.kind_of_reference() != "default" && !problem.keeps_bits);
      };
      if (chosen != problem.sizes && std::ranges::all_of(kernel.require, holds) &&
          bytes_of_arrays(kernel, trial) <= bytes_of_arrays(kernel, of_default))
        return chosen;
    }
  }
  return std::nullopt;
}

}  // namespace semtune::core
