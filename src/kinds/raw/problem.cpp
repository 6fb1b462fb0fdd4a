#include "kinds/raw/problem.hpp"

#include <cmath>

#include "kinds/raw/arrays.hpp"
#include "kinds/raw/test_data.hpp"
#include "kinds/registry.hpp"
#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// The nearest power of two, as its exponent.
int class_of_size(std::int64_t size) {
  return static_cast<int>(std::lround(std::log2(static_cast<double>(size))));
}

// Appends whether the rule holds, for each way to set its knobs from `next` on.
void append_outcomes(const KernelDescription& kernel, const Expression& rule, std::size_t next,
                     KernelVariables& variables, std::string& outcomes) {
  const auto knob = rule.variables().lower_bound(next);
  if (knob != rule.variables().end() && *knob < first_size) {
    for (const int value : kernel.knobs[*knob].choices) {
      variables[*knob] = value;
      append_outcomes(kernel, rule, *knob + 1, variables, outcomes);
    }
    return;
  }
  for (const int lanes : {32, 64}) {
    variables[wave_size_variable] = lanes;
    outcomes += rule.holds(variables) ? '1' : '0';
  }
}

std::string checks_of_parameters(const KernelDescription& kernel, const KernelLaunch& launch) {
  const std::string parameters =
      fmt::format("decltype(semtune_check::parameters_of(&{}))", launch.kernel);
  std::string text = fmt::format(
      "static_assert({0}::semtune_count == {1}, \"the description passes {1} arguments to {2}, "
      "which takes another number\");\n",
      parameters, launch.arguments.size(), launch.kernel);
  for (std::size_t n = 0; n < launch.arguments.size(); ++n) {
    const KernelArgument& argument = kernel.arguments[launch.arguments[n]];
    const char sort = is_real(argument.type) ? 'f' : 'i';
    text += fmt::format(
        "static_assert({}::semtune_takes({}, {}, '{}', {}), \"parameter {} of {} does not have the "
        "type of {}, which is {} {}\");\n",
        parameters, n, argument.count.has_value(),
        argument.type == ArgumentType::structure ? '?' : sort, argument.value_bytes, n + 1,
        launch.kernel, argument.name, argument.count ? "an array of" : "one",
        name_of(argument.type));
  }
  return text;
}

}  // namespace

RawProblem::RawProblem(const ProblemSpec& spec)
    : kernel(spec.own.kernel), keeps_bits(spec.keeps_bits) {
  name = kernel->name;
  take_sizes(spec.sizes);
  const auto has_type = [&](ArgumentType type) {
    return std::ranges::count(kernel->arguments, type, &KernelArgument::type) > 0;
  };
  precision =
      has_type(ArgumentType::f32) && !has_type(ArgumentType::f64) ? Precision::f32 : Precision::f64;
  families = std::make_shared<const std::vector<Family>>(1, raw_family(*kernel));
  is_users_own = is_raw = true;
  reference_source = kernel->host_reference ? ReferenceSource::caller : ReferenceSource::compiled;
  verification_rules = keeps_bits ? "the same bits" : "";

  // Unordered JSON sorts the fields, so their order in the file does not matter.
  const std::string hash = hash_of(nlohmann::json(kernel->json).dump());
  parameters.tables[HashedTable::of_source] = {HashedTable::callers_own, hash};
  parameters.tables[HashedTable::of_rules] = {HashedTable::callers_own,
                                              hash_of(outcomes_of_rules())};
  scope_of_faults = hash + kernel->samples_hash;
  int all_classes = 0;
  for (std::size_t n = 0; n < sizes.size(); ++n)
    all_classes += parameters.integers["size_" + kernel->sizes[n]] = class_of_size(sizes[n]);
  workload.only_class = std::clamp(all_classes, 1, 62);

  // The tuner takes no more from these than the memory that they need.
  for (const KernelArgument& argument : kernel->arguments) {
    const auto bytes = static_cast<std::int64_t>(argument.bytes_with(variables_for({})));
    if (argument.count)
      signature.arrays.push_back(
          {.name = argument.name,
           .type = ValueType::byte,
           .extent = Extent::fixed(bytes + 2 * static_cast<std::int64_t>(raw_guard_bytes))});
  }
}

void RawProblem::take_sizes(const std::map<std::string, std::int64_t>& given) {
  for (const auto& [size, value] : given) {
    if (std::ranges::count(kernel->sizes, size) == 0)
      fail(SEMTUNE_BAD_ARGUMENT, "{} has no size '{}': it has {}", name, size,
           kernel->sizes.empty() ? "none" : join(kernel->sizes));
    if (value < 1)
      fail(SEMTUNE_BAD_ARGUMENT, "the size {} is {}, but a tuning needs at least 1", size, value);
  }
  for (const std::string& size : kernel->sizes) {
    if (!given.contains(size))
      fail(SEMTUNE_BAD_ARGUMENT, "{0} needs the size {1}, as in {1}=1000000", name, size);
    sizes.push_back(given.at(size));
  }
  for (const Expression& rule : kernel->require) {
    if (!has_knob(rule) && !rule.variables().contains(wave_size_variable) &&
        !rule.holds(variables_for({})))
      fail(SEMTUNE_BAD_ARGUMENT, "{} cannot run, since it requires '{}'", title(), rule.text());
  }
}

// Sizes of one class share an entry only if they allow the same strategies, or its winner might not
// run. Where that would take too long to tell, they must be the same sizes.
std::string RawProblem::outcomes_of_rules() const {
  constexpr double most_outcomes = 20000;
  std::string outcomes;
  KernelVariables variables = variables_for({});
  for (const Expression& rule : kernel->require) {
    if (!has_size(rule)) continue;
    double ways = 1;
    for (const std::size_t n : rule.variables())
      ways *= n < first_size ? static_cast<double>(kernel->knobs[n].choices.size()) : 1;
    if (ways + static_cast<double>(outcomes.size()) > most_outcomes)
      return sizes_text(*kernel, sizes);
    append_outcomes(*kernel, rule, 0, variables, outcomes);
  }
  return outcomes;
}

std::string RawProblem::title() const {
  return sizes.empty() ? name : fmt::format("{} ({})", name, sizes_text(*kernel, sizes));
}

// If the first values do not suit these sizes or this chip, any others that do will serve.
Strategy RawProblem::default_strategy(const Target& target) const {
  Strategy usual = make_strategy(*this, families->front());
  if (refuse(target, variables_for(target)).empty()) return usual;
  const std::vector<Strategy> others = families->front().sample(*this, target, {}, 1);
  return others.empty() ? usual : others.front();
}

std::unique_ptr<TestData> RawProblem::make_test_data(const BuildTools& tools) const {
  return make_raw_test_data(*this, tools);
}

std::shared_ptr<LoadedKernel> RawProblem::load(const Device& device, const Binary& binary,
                                               const Schedule& schedule) const {
  return std::make_shared<RawKernel>(device, binary, kernel, schedule.knobs);
}

KernelVariables RawProblem::variables_for(const Target& target,
                                          const std::map<std::string, int>& knobs) const {
  KernelVariables variables{};
  for (std::size_t n = 0; n < kernel->knobs.size(); ++n) {
    const auto found = knobs.find(kernel->knobs[n].name);
    variables[n] = found != knobs.end() ? found->second : kernel->knobs[n].default_value;
  }
  std::ranges::copy(sizes, variables.begin() + first_size);
  variables[wave_size_variable] = target.wave_size;
  variables[compute_units_variable] = 1;
  return variables;
}

Refusal RawProblem::refuse(const Target& target, const KernelVariables& variables) const try {
  for (const Expression& rule : kernel->require) {
    if (!rule.holds(variables)) return fmt::format("it requires '{}'", rule.text());
  }
  for (const KernelLaunch& launch : kernel->launches) {
    const unsigned bytes = shape_of_launch(launch, variables).shared_bytes;
    if (std::cmp_greater(bytes, target.max_shared_bytes))
      return fmt::format("a block would need {} bytes of shared memory, and the limit is {}", bytes,
                         target.max_shared_bytes);
  }
  return {};
} catch (const Error& error) {
  return error.what();
}

Source RawProblem::source_for(const Target& target, const Strategy& strategy,
                              const std::vector<KernelLaunch>& launches) const {
  std::string_view before = kernel_files().at("raw/before.h");
  constexpr std::string_view once = "#pragma once";
  before.remove_prefix(before.find(once) + once.size());
  // The user's compiler fuses products and sums unless it is told not to.
  Source source = macro("RAW", 1) + macro(target.backend == Backend::hip ? "AMD" : "NVIDIA", 1) +
                  macro("WAVE_SIZE", target.wave_size) + macro("KNOB_CONTRACT", keeps_bits ? 0 : 1);
  source += before;
  for (const Knob& knob : kernel->knobs)
    source += fmt::format("#define {} {}\n", knob.name, knob.spell(strategy[knob.name]));
  source += fmt::format("#line 1 \"{}\"\n{}\n\n{}", name, kernel->source, start_of_entries);
  std::size_t entries = 0;
  for (const KernelLaunch& launch : launches)
    source += checks_of_parameters(*kernel, launch) + entry_line(entries++, launch.kernel);
  for (const KernelArgument& argument : kernel->arguments) {
    if (argument.access == Access::constant) source += entry_line(entries++, argument.name);
  }
  return source;
}

}  // namespace semtune::core
