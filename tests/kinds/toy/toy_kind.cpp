#include "kinds/toy/toy_kind.hpp"

#include "kinds/registry.hpp"
#include "kinds/source.hpp"
#include "support/random.hpp"

namespace semtune::core {
namespace {

constexpr const char* toy_kernel = R"(
#include "platform/base.h"
#if defined(SEMTUNE_CPU)
#include "platform/vector.h"
#else
#include "platform/block.h"
#endif

namespace kernel {

// An item is a value of the output in the first launch, and an element in the second.
SEMTUNE_INLINE void do_item(const Arguments& arguments, int64 item) {
  real* const out = arguments.output[0];
  if (arguments.stage == 0 && item < arguments.count * SEMTUNE_WIDTH) {
    const int* const picks = reinterpret_cast<const int*>(arguments.input[1]);
    out[item] = arguments.input[0][item / SEMTUNE_WIDTH * SEMTUNE_LX + picks[item % SEMTUNE_WIDTH]];
  } else if (arguments.stage == 1 && item < arguments.count) {
    for (int n = 1; n < SEMTUNE_WIDTH; ++n) out[item * SEMTUNE_WIDTH + n] += out[item * SEMTUNE_WIDTH + n - 1];
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void semtune_kernel(const Arguments* arguments, int64 begin, int64 end) {
  for (int64 item = begin * SEMTUNE_KNOB_ITEMS; item < end * SEMTUNE_KNOB_ITEMS; ++item) do_item(*arguments, item);
}
#else
SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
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
  ToyProblem(int lx, const Settings& settings)
      : width(std::stoi(settings.kind_option("width", "2"))) {
    for (int n = 0; n < width; ++n) picks_.push_back((2 * n + 1) % lx);
    name = "toy_resample";
    precision = settings.precision;
    parameters.integers = {{"lx", lx}, {"width", width}};
    signature.arrays = {
        {.name = "out", .type = real_type(precision), .extent = {width}, .access = Access::write},
        {.name = "in", .type = real_type(precision), .extent = {lx}},
        {.name = "picks",
         .type = ValueType::int32,
         .extent = Extent::fixed(width),
         .owner = Owner::plan}};
    plan_array_contents = {{reinterpret_cast<const char*>(picks_.data()), sizeof(int) * width}};
    workload.points_per_element = width;
    family_group = "toy";
    parameter_macros = macro("LX", lx) + macro("WIDTH", width);
    own_files = {{"toy.h", toy_kernel}};
  }

  int width;

  [[nodiscard]] Strategy default_strategy(const Target& /*target*/) const override {
    return make_strategy("toy");
  }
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

std::vector<Strategy> toy_proposals(const Problem& /*problem*/, const Target& /*target*/,
                                    SearchScope /*scope*/) {
  return {make_strategy("toy"), make_strategy("toy", {{"items", 128}})};
}

}  // namespace

Kind toy_kind() {
  const Family family{.name = "toy",
                      .group = "toy",
                      .file = "toy.h",
                      .runs_on = RunsOn::both,
                      .knobs = {{.name = "items", .default_value = 64, .least = 1, .most = 1024}},
                      .knobs_left_off = {"occupancy"},
                      .common_order = CommonOrder::always(),
                      .schedule = on_own_problem(toy_schedule),
                      .proposals = toy_proposals};
  const Option width{.name = "width", .assign = [](Settings& settings, std::string_view value) {
                       settings.kind_options["width"] = value;
                     }};
  return {.operators = {{.name = "toy_resample",
                         .make_problem =
                             [](int lx, const Settings& settings) {
                               return std::make_shared<const ToyProblem>(lx, settings);
                             }}},
          .families = {family},
          .options = {width}};
}

}  // namespace semtune::core
