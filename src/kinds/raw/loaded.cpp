#include "kinds/raw/loaded.hpp"

namespace semtune::core {
namespace {

void check_argument(const KernelArgument& argument, const KernelVariables& variables,
                    const void* address, std::size_t bytes, bool must_be_exact) {
  const std::size_t needed = argument.bytes_with(variables);
  if (needed > 0 && address == nullptr)
    fail(SEMTUNE_BAD_ARGUMENT, "the argument {} is null", argument.name);
  if (bytes == SEMTUNE_UNKNOWN_SIZE) bytes = needed;
  if (!argument.count) {
    if (bytes == needed) return;
    fail(SEMTUNE_BAD_ARGUMENT, "the argument {} has {} bytes, but needs {}", argument.name, bytes,
         needed);
  }
  if (bytes < needed || (bytes > needed && must_be_exact && argument.access != Access::scratch)) {
    fail(SEMTUNE_BAD_ARGUMENT, "the array {} has {} values, but needs {} ({}){}", argument.name,
         bytes / argument.value_bytes, needed / argument.value_bytes, argument.count->text(),
         must_be_exact ? "; pass the sizes if they are not the plan's" : "");
  }
  if (reinterpret_cast<std::uintptr_t>(address) % bytes_per_value(argument.type) != 0)
    fail(SEMTUNE_BAD_ARGUMENT, "the array {} is not aligned to its values", argument.name);
}

}  // namespace

LaunchShape shape_of_launch(const KernelLaunch& launch, const KernelVariables& variables) {
  const auto within = [&](std::int64_t value, std::int64_t least, std::int64_t most,
                          const char* what) {
    if (value < least || value > most) {
      fail(SEMTUNE_BAD_ARGUMENT, "{} would have {} {}, but must have from {} to {}", launch.kernel,
           value, what, least, most);
    }
    return static_cast<unsigned>(value);
  };
  LaunchShape shape;
  std::int64_t threads = 1;
  for (std::size_t n = 0; n < launch.block.size(); ++n) {
    shape.block[n] =
        within(launch.block[n].with(variables), 1, max_block_threads, "threads in a block");
    threads *= shape.block[n];
  }
  within(threads, 1, max_block_threads, "threads in a block");
  for (std::size_t n = 0; n < launch.cover.size(); ++n) {
    const std::int64_t cover = launch.cover[n].with(variables);
    const std::int64_t each =
        within(launch.per_block[n].with(variables), 1, INT32_MAX, "items per block");
    // HIP counts a direction's threads in 32 bits.
    const std::int64_t most =
        n > 0 ? 65535 : std::min<std::int64_t>(INT32_MAX, UINT32_MAX / shape.block[0]);
    shape.grid[n] =
        within(cover > 0 ? (cover - 1) / each + 1 : cover, 0, most, "blocks in one direction");
  }
  shape.shared_bytes =
      within(launch.shared_bytes.with(variables), 0, 1 << 20, "bytes of shared memory");
  return shape;
}

void require_all_sizes(const KernelDescription& kernel, std::size_t given) {
  if (given == kernel.sizes.size()) return;
  fail(SEMTUNE_BAD_ARGUMENT, "{} has {} sizes ({}), but was given {}", kernel.name,
       kernel.sizes.size(), join(kernel.sizes), given);
}

std::string sizes_text(const KernelDescription& kernel, std::span<const std::int64_t> sizes) {
  Words parts;
  for (std::size_t n = 0; n < sizes.size(); ++n)
    parts.push_back(fmt::format("{}={}", kernel.sizes[n], sizes[n]));
  return join(parts);
}

RawKernel::RawKernel(const Device& device, const Binary& binary,
                     std::shared_ptr<const KernelDescription> kernel,
                     const std::map<std::string, int>& knobs, bool is_reference)
    : kernel_(std::move(kernel)),
      launches_(is_reference ? kernel_->reference : kernel_->launches),
      callers_arguments_(kernel_->callers_arguments()),
      program_(device.load_program(binary, launches_.size())) {
  for (const Expression& rule : kernel_->require) {
    if (has_size(rule) && !(is_reference && has_knob(rule))) rules_.push_back(&rule);
  }
  for (std::size_t n = 0; n < kernel_->knobs.size(); ++n) {
    const Knob& knob = kernel_->knobs[n];
    variables_[n] = knobs.contains(knob.name) ? knobs.at(knob.name) : knob.default_value;
  }
  for (const std::size_t n : callers_arguments_)
    argument_types_.push_back(name_of(kernel_->arguments[n].type) +
                              (kernel_->arguments[n].count ? "*" : ""));
  variables_[wave_size_variable] = device.info().target.wave_size;
  variables_[compute_units_variable] = device.info().compute_units;
}

KernelVariables RawKernel::variables_for(std::span<const std::int64_t> sizes) const {
  KernelVariables variables = variables_;
  std::ranges::copy(sizes, variables.begin() + first_size);
  return variables;
}

const Expression* RawKernel::broken_rule(std::span<const std::int64_t> sizes) const {
  const KernelVariables variables = variables_for(sizes);
  const auto broken =
      std::ranges::find_if(rules_, [&](const Expression* rule) { return !rule->holds(variables); });
  return broken != rules_.end() ? *broken : nullptr;
}

void RawKernel::check_call(std::span<const std::int64_t> sizes, std::span<void* const> arguments,
                           GivenLengths lengths) const {
  const KernelDescription& kernel = *kernel_;
  require_all_sizes(kernel, sizes.size());
  if (arguments.size() != callers_arguments_.size()) {
    Words names;
    for (const std::size_t n : callers_arguments_) names.push_back(kernel.arguments[n].name);
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} takes {} arguments ({}), but was given {}; those with a value are not passed",
         kernel.name, names.size(), join(names), arguments.size());
  }
  if (std::ranges::any_of(sizes, [](std::int64_t size) { return size < 0; }))
    fail(SEMTUNE_BAD_ARGUMENT, "{} cannot run with {}: a size is negative", kernel.name,
         sizes_text(kernel, sizes));
  if (const Expression* rule = broken_rule(sizes)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "this plan of {} cannot run with {}, since it requires '{}': ask for a plan for those "
         "sizes",
         kernel.name, sizes_text(kernel, sizes), rule->text());
  }
  const KernelVariables variables = variables_for(sizes);
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    check_argument(kernel.arguments[callers_arguments_[n]], variables, arguments[n],
                   lengths.bytes != nullptr ? lengths.bytes[n] : SEMTUNE_UNKNOWN_SIZE,
                   lengths.must_be_exact);
  }
}

void RawKernel::launch(std::span<const std::int64_t> sizes, std::span<void* const> arguments,
                       GivenLengths lengths, void* stream) const {
  check_call(sizes, arguments, lengths);
  const KernelVariables variables = variables_for(sizes);
  const std::vector<KernelArgument>& described = kernel_->arguments;
  // The runtime takes the address of each parameter's value.
  std::array<void*, max_kernel_arguments> addresses{};
  std::array<std::int64_t, max_kernel_arguments> values{};
  for (std::size_t n = 0, given = 0; n < described.size(); ++n) {
    const KernelArgument& argument = described[n];
    if (!argument.value) {
      addresses[n] = argument.count ? const_cast<void*>(static_cast<const void*>(&arguments[given]))
                                    : arguments[given];
      ++given;
    } else if (addresses[n] = &values[n];
               !store_number(argument.type, argument.value->with(variables), addresses[n])) {
      fail(SEMTUNE_BAD_ARGUMENT, "the argument {} would be {}, which the type {} cannot hold",
           argument.name, argument.value->with(variables), name_of(argument.type));
    }
  }
  // Every grid is worked out first, so that a call that is refused has changed nothing.
  std::array<LaunchShape, max_launches> shapes;
  for (std::size_t n = 0; n < launches_.size(); ++n)
    shapes[n] = shape_of_launch(launches_[n], variables);

  for (std::size_t n = 0, symbol = 0; n < arguments.size(); ++n) {
    const KernelArgument& argument = described[callers_arguments_[n]];
    if (argument.access == Access::constant)
      program_->set_symbol(symbol++, arguments[n], argument.bytes_with(variables), stream);
  }
  for (std::size_t n = 0; n < launches_.size(); ++n) {
    std::array<void*, max_kernel_arguments> parameters{};
    std::ranges::transform(launches_[n].arguments, parameters.begin(),
                           [&](std::size_t place) { return addresses[place]; });
    if (std::ranges::min(shapes[n].grid) > 0)
      program_->run(n, shapes[n], parameters.data(), stream);
  }
}

}  // namespace semtune::core
