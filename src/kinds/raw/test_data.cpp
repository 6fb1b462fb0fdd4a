#include "kinds/raw/test_data.hpp"

#include "kinds/raw/arrays.hpp"
#include "kinds/registry.hpp"
#include "support/interrupt.hpp"

namespace semtune::core {
namespace {

Words outputs_on_host(const RawCase& test, const std::string& name) {
  Words values = test.inputs;
  std::vector<void*> arguments;
  std::vector<std::size_t> bytes;
  for (const std::size_t n : test.kernel->callers_arguments()) {
    arguments.push_back(values[n].data());
    bytes.push_back(values[n].size());
  }
  const bool worked =
      test.kernel->host_reference(test.sizes.data(), arguments.data(), bytes.data());
  stop_if_interrupted();
  if (!worked) fail(SEMTUNE_VERIFY_FAILED, "{} has failed", name);
  return values;
}

// Holds the case that is timed, and after it any with odd sizes.
class RawTestData final : public TestDataBySize {
 public:
  RawTestData(const RawProblem& problem, const BuildTools& tools) {
    const Target& target = tools.device.info().target;
    const Strategy usual = problem.default_strategy(target);
    cases_.emplace_back(problem, problem.sizes);
    if (const auto sizes = odd_sizes(problem, problem.variables_for(target, usual.knobs)))
      cases_.emplace_back(problem, *sizes);

    const KernelDescription& kernel = *problem.kernel;
    if (kernel.host_reference) {
      for (RawCase& test : cases_) {
        const std::string name = name_for(test, "the reference on the host");
        test.expect(outputs_on_host(test, name), name);
      }
    } else if (!kernel.reference.empty()) {
      run_as_reference(problem, tools, make_strategy(problem, problem.families->front()), true);
    }
    if (kernel.kind_of_reference() == "default" || problem.keeps_bits)
      run_as_reference(problem, tools, usual, false);
    for (RawCase& test : cases_) test.needs_same_bits = problem.keeps_bits;
  }

  // The small case comes first, since it finds most faults.
  [[nodiscard]] std::vector<TestSize> sizes() const override {
    std::vector<TestSize> all;
    for (int n = static_cast<int>(cases_.size()) - 1; n >= 0; --n) all.push_back({.variant = n});
    return all;
  }

  [[nodiscard]] std::unique_ptr<TestArrays> make_arrays(const Device& device, const TestSize& size,
                                                        int copies) const override {
    return std::make_unique<RawArrays>(device, cases_.at(size.variant), copies);
  }

 private:
  [[nodiscard]] std::string name_for(const RawCase& test, const std::string& reference) const {
    const std::string& name = test.kernel->name;
    if (test.sizes.empty()) return fmt::format("{}: {}", name, reference);
    return fmt::format(
        "{} ({}{}): {}", name, sizes_text(*test.kernel, test.sizes),
        &test == &cases_.front() ? "" : ", which is checked too unless `require` rules it out",
        reference);
  }

  // If outputs are due already, the kernel must agree with them before its own take their place.
  void run_as_reference(const RawProblem& problem, const BuildTools& tools,
                        const Strategy& strategy, bool is_reference) {
    const KernelDescription& kernel = *problem.kernel;
    const Binary binary = tools.compile(problem.source_for(
        tools.device.info().target, strategy, is_reference ? kernel.reference : kernel.launches));
    const RawKernel loaded(tools.device, binary, problem.kernel, strategy.knobs, is_reference);
    for (RawCase& test : cases_) {
      const std::string name = name_for(
          test, is_reference ? "the reference" : "the default strategy, which is the reference,");
      RawArrays arrays(tools.device, test, 1);
      Words outputs;
      Verdict verdict;
      tools.watch(name, [&] {
        if (!test.expected.empty()) verdict = arrays.check(loaded);
        outputs = arrays.outputs_of(loaded, name);
      });
      if (!verdict.ok()) fail(SEMTUNE_VERIFY_FAILED, "{} is wrong: {}", name, verdict.fault);
      test.expect(std::move(outputs), name);
    }
  }

  std::vector<RawCase> cases_;
};

}  // namespace

std::unique_ptr<TestData> make_raw_test_data(const RawProblem& problem, const BuildTools& tools) {
  return std::make_unique<RawTestData>(problem, tools);
}

}  // namespace semtune::core
