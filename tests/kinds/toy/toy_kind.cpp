#include "kinds/toy/toy_kind.hpp"

#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

constexpr const char* toy_kernel = R"(
#include "common/arrays.h"

namespace kernel {

// An item is a value of the output in the first launch, and an element in the second.
SEMTUNE_INLINE void do_item(const Arguments& arguments, int64 item) {
  const OutputArray out = arguments.output(0);
  if (arguments.stage == 0 && item < arguments.count * SEMTUNE_WIDTH) {
    const int* const picks = arguments.indices(0);
    out[item] = arguments.input(0)[item / SEMTUNE_WIDTH * SEMTUNE_LX + picks[item % SEMTUNE_WIDTH]];
  } else if (arguments.stage == 1 && item < arguments.count) {
    for (int n = 1; n < SEMTUNE_WIDTH; ++n) out[item * SEMTUNE_WIDTH + n] += out[item * SEMTUNE_WIDTH + n - 1];
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* arguments, int64 begin, int64 end) {
  for (int64 item = begin * SEMTUNE_KNOB_ITEMS; item < end * SEMTUNE_KNOB_ITEMS; ++item) do_item(*arguments, item);
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  do_item(arguments, int64{block_index()} * threads + thread_index());
}
#endif

}
)";

// Holds whole numbers, whose sums are exact in either precision.
class ToyTestData final : public TestData {
 public:
  ToyTestData(int lx, const std::vector<int>& picks, Precision precision) {
    Random random(1);
    std::vector<double> in(distinct * lx);
    for (double& value : in) value = std::floor(random.between(1, 1e5));
    std::vector<double> out;
    for (std::int64_t element = 0; element < distinct; ++element) {
      double sum = 0;
      for (const int pick : picks) out.push_back(sum += in[element * lx + pick]);
    }
    contents_ = {"", bytes_of(in, precision)};
    expected_ = bytes_of(out, precision);
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return distinct; }
  [[nodiscard]] std::vector<TestSize> sizes() const override { return {{distinct}}; }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_.at(array);
  }

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    const std::size_t bytes = expected_.size() / distinct;
    for (std::int64_t element = 0; element < arrangement.elements(); ++element) {
      if (outputs[0].substr(element * bytes, bytes) !=
          expected_.substr(arrangement.original_of(element) * bytes, bytes)) {
        return {.fault = fmt::format("element {} is wrong", element)};
      }
    }
    return {};
  }

 private:
  static constexpr std::int64_t distinct = 307;
  Words contents_;
  std::string expected_;
};

// Describes the toy operator at one pair of sizes.
class ToyProblem final : public Problem {
 public:
  ToyProblem(int lx, const ProblemSpec& spec) : width(spec.integers.at("width")) {
    for (int n = 0; n < width; ++n) picks_.push_back((2 * n + 1) % lx);
    name = "toy_resample";
    precision = spec.precision;
    parameters.integers = {{"lx", lx}, {"width", width}};
    add_array({.name = "out", .role = Role::write, .domain = Domain::element, .values = width});
    add_array({.name = "in", .domain = Domain::element, .values = lx});
    add_array({.name = "picks",
               .type = ValueType::int32,
               .domain = Domain::call,
               .owner = Owner::plan,
               .values = width});
    plan_array_contents = {{reinterpret_cast<const char*>(picks_.data()), sizeof(int) * width}};
    workload.points_per_element = width;
    families = group_of("toy");
    parameter_macros = macro("LX", lx) + macro("WIDTH", width);
    own_files = {{"toy.h", toy_kernel}, {"seeds/toy.txt", "items=64|128"}};
  }

  int width;

  [[nodiscard]] std::unique_ptr<TestData> make_test_data(
      const BuildTools& /*tools*/) const override {
    return std::make_unique<ToyTestData>(lx(), picks_, precision);
  }
  [[nodiscard]] std::vector<Ceiling> ceilings(const Target& /*target*/) const override {
    return {};
  }

 private:
  std::vector<int> picks_;
};

Schedule toy_schedule(const ToyProblem& problem, const Target& target, const Strategy& strategy) {
  const int items = strategy["items"];
  return {.threads = target.is_gpu() ? items : 1,
          .launches = {{.blocks = problem.width, .elements = items}, {.elements = items}}};
}

}  // namespace

Kind toy_kind() {
  const Family family{.name = "toy",
                      .file = "toy.h",
                      .runs_on = RunsOn::both,
                      .knobs = {{.name = "items", .default_value = 64, .least = 1, .most = 1024}},
                      .common_order = CommonOrder::always(),
                      .schedule = on_own_problem(toy_schedule)};
  const Option width{.name = "width", .assign = [](Settings& settings, std::string_view value) {
                       settings.problem.integers["width"] = std::stoi(std::string(value));
                     }};
  return {.operators = {{.name = "toy_resample",
                         .make_problem =
                             [](int lx, const ProblemSpec& spec) {
                               return std::make_shared<const ToyProblem>(lx, spec);
                             }}},
          .groups = {{family}},
          .options = {width}};
}

}  // namespace semtune::core
