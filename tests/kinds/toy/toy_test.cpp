#include "kinds/toy/toy_kind.hpp"
#include "support/kernel_bench.hpp"
#include "tuner/export.hpp"
#include "tuner/tuner.hpp"
#include "tuner/verify_all.hpp"

namespace semtune::test {
namespace {

KernelBench toy_bench(Named options) {
  if (std::ranges::count(core::families(), "toy", &core::Family::name) == 0)
    core::add_kind(core::toy_kind());
  options.insert(
      {{"operator", "toy_resample"}, {"width", "5"}, {"elements", "1"}, {"effort", "quick"}});
  return {3, options};
}

core::Plan toy_plan(const Named& options = {}) {
  KernelBench bench = toy_bench(options);
  return core::tune_or_load(bench.request, bench.context);
}

// With lx 3 and width 5, the table is 1, 0, 2, 1, 0.
void check_known_answer(const core::Plan& plan) {
  const core::Device& device = plan.device();
  const std::vector<double> in{1, 10, 100, 2, 20, 200};
  std::vector<double> out(10);
  const core::Allocation in_array = core::allocate_on(device, 48);
  const core::Allocation out_array = core::allocate_on(device, 80);
  device.copy(in_array.get(), in.data(), 48, core::Direction::to_device, nullptr);
  const std::array<void*, 1> outputs{out_array.get()};
  const std::array<const void*, 1> inputs{in_array.get()};
  plan.apply(2, {outputs.data(), 1}, {inputs.data(), 1}, nullptr);
  device.copy(out.data(), out_array.get(), 80, core::Direction::to_host, nullptr);
  device.synchronize(nullptr);
  CHECK(out == std::vector<double>{10, 11, 111, 121, 122, 20, 22, 222, 242, 244});
}

Json described(const core::Plan& plan) { return core::parse_json(plan.json()); }

}  // namespace

TEST_EVERYWHERE("A kind from outside the library is tuned, verified, cached, pinned and exported",
                toy) {
  const core::Plan tuned = toy_plan();
  CHECK(described(tuned)["source"] == "tuned");
  CHECK(described(tuned)["inputs"] == Json(Words{"in"}));
  CHECK(tuned.entry().candidates.size() == 2);
  check_known_answer(tuned);

  // With another list of caches, the plan comes from the files and not from memory.
  const core::Plan loaded = toy_plan({{"mode", "load-only"}, {"cache_path", box.path("absent")}});
  CHECK(described(loaded)["entry"] == described(tuned)["entry"]);
  CHECK(described(loaded)["compiled"] == 0);
  check_known_answer(loaded);
  check_fails(SEMTUNE_CACHE_MISS, "width is 5, not 4",
              [] { toy_plan({{"mode", "load-only"}, {"width", "4"}}); });

  const core::Plan pinned = toy_plan({{"strategy", "toy_resample/3:toy,items=96,exact"}});
  CHECK(pinned.entry().strategy == "toy,items=96,exact");
  check_known_answer(pinned);

  KernelBench bench = toy_bench({});
  const auto verdicts = core::verify_all(bench.request, bench.context);
  CHECK(verdicts.size() == 4);
  for (const core::KernelVerdict& kernel : verdicts) CHECK(kernel.verdict.ok());

  // The command line has never heard of this kind, and still lists its entries and keeps them.
  rows_of({"cache", "prune", "--stale"});
  CHECK(rows_of({"show"}).at(1)["width"] == 5);

  fs::remove_all(box.cache());
  check_known_answer(core::import_plan(core::export_decision(tuned.decision()), {}));
}

TEST_CASE("A wrong kernel of a kind from outside the library is refused") {
  Sandbox box;
  box.use_compiler_script(
      R"sh(source=$(printf '%s\n' "$source" | sed 's/stage == 1/stage == 2/'))sh");
  check_fails(SEMTUNE_VERIFY_FAILED, "element 0 is wrong", [] { toy_plan(); });
}

}  // namespace semtune::test
