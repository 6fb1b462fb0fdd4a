#pragma once

#include "kinds/raw/loaded.hpp"
#include "model/problem_spec.hpp"

namespace semtune::core {

// Describes a user's kernel at the sizes that it is tuned for. It has one family, of its own name.
class RawProblem final : public Problem {
 public:
  // Throws if the spec lacks a size, or if no strategy at all may have its sizes.
  explicit RawProblem(const ProblemSpec& spec);

  std::shared_ptr<const KernelDescription> kernel;
  std::vector<std::int64_t> sizes;
  bool keeps_bits = false;  // every strategy must give the very bits of the default one

  [[nodiscard]] std::string title() const override;
  [[nodiscard]] Strategy default_strategy(const Target& target) const override;
  [[nodiscard]] std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const override;
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& /*target*/) const override {
    return {};
  }
  [[nodiscard]] std::shared_ptr<LoadedKernel> load(const Device& device, const Binary& binary,
                                                   const Schedule& schedule) const override;

  // No device is known where strategies are chosen, so compute_units is 1.
  [[nodiscard]] KernelVariables variables_for(const Target& target,
                                              const std::map<std::string, int>& knobs = {}) const;
  [[nodiscard]] Refusal refuse(const Target& target, const KernelVariables& variables) const;
  [[nodiscard]] Source source_for(const Target& target, const Strategy& strategy,
                                  const std::vector<KernelLaunch>& launches) const;

 private:
  void take_sizes(const std::map<std::string, std::int64_t>& given);
  [[nodiscard]] std::string outcomes_of_rules() const;
};

Family raw_family(const KernelDescription& kernel);

}  // namespace semtune::core
