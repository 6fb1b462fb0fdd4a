#pragma once

#include "device/kernel.hpp"
#include "kinds/raw/description.hpp"

namespace semtune::core {

// Works out a launch's grid. Throws SEMTUNE_BAD_ARGUMENT if no GPU can run it.
LaunchShape shape_of_launch(const KernelLaunch& launch, const KernelVariables& variables);

// Throws, with their names, unless the kernel has that many sizes.
void require_all_sizes(const KernelDescription& kernel, std::size_t given);

// "n=1000, m=3"
std::string sizes_text(const KernelDescription& kernel, std::span<const std::int64_t> sizes);

// Holds what a caller knows of its arguments' lengths.
struct GivenLengths {
  const std::size_t* bytes = nullptr;
  bool must_be_exact = false;
};

// Launches a user's kernel, or its reference, with one value for each knob. It must not outlive its
// device.
class RawKernel final : public LoadedKernel {
 public:
  // A knob that is not among `knobs` has no bearing on the launches.
  RawKernel(const Device& device, const Binary& binary,
            std::shared_ptr<const KernelDescription> kernel,
            const std::map<std::string, int>& knobs, bool is_reference = false);

  // Gives the first rule that does not hold for these sizes, or null.
  [[nodiscard]] const Expression* broken_rule(std::span<const std::int64_t> sizes) const;

  // Checks all that the host can see, and then launches. `arguments` has those that a caller
  // passes.
  void launch(std::span<const std::int64_t> sizes, std::span<void* const> arguments,
              GivenLengths lengths, void* stream) const;

  // As semtune_plan_argument_type gives them.
  [[nodiscard]] const Words& argument_types() const { return argument_types_; }

 private:
  [[nodiscard]] KernelVariables variables_for(std::span<const std::int64_t> sizes) const;
  void check_call(std::span<const std::int64_t> sizes, std::span<void* const> arguments,
                  GivenLengths lengths) const;

  std::shared_ptr<const KernelDescription> kernel_;
  const std::vector<KernelLaunch>& launches_;
  std::vector<const Expression*> rules_;  // those that a call's sizes can break
  std::vector<std::size_t> callers_arguments_;
  Words argument_types_;
  KernelVariables variables_{};
  std::unique_ptr<Program> program_;
};

inline bool has_size(const Expression& expression) {
  const auto first = expression.variables().lower_bound(first_size);
  return first != expression.variables().end() && *first < wave_size_variable;
}

inline bool has_knob(const Expression& expression) {
  return !expression.variables().empty() && *expression.variables().begin() < first_size;
}

}  // namespace semtune::core
