// Reductions need no workspace from their caller, on any number of threads and streams.
#include <cstring>
#include <set>
#include <thread>

#include "device/device.hpp"
#include "runtime/shared_library.hpp"
#include "support/graph.hpp"
#include "support/sandbox.hpp"

#if SEMTUNE_WITH_HIP
#include "hip_on_cpu/control.hpp"
#endif

namespace semtune::test {
namespace {

// It has two launches on every back end.
Plan sum_of_sizes() {
  return tune_or_load(0, Options().op("asum").strategy("reduce,launches=2,exact"));
}

}  // namespace

TAGGED_TEST_EVERYWHERE("Threads get the right sums, on their own streams and on one", sums_at_once,
                       "[threads]") {
  const Plan plan = sum_of_sizes();
  const auto device = core::open_device(core::parse_keyword<core::Backend>(plan.backend()));
  const bool is_stand_in = device->info().model == "HIP on the CPU";
  const int values = is_stand_in ? 10 : 50000;
  const int calls = is_stand_in ? 20 : 200;
  std::vector<Array<double>> inputs;
  std::vector<Array<double>> sums;
  for (int n = 0; n < 4; ++n) {
    inputs.emplace_back(plan, values, n + 1.0);
    sums.emplace_back(plan, calls);
  }
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int n = 0; n < 4; ++n) {
      threads.emplace_back([&, n] {
        const std::unique_ptr<core::Queue> queue = device->make_queue();
        void* const stream = n < 2 ? queue->stream() : nullptr;
        for (int call = 0; call < calls; ++call)
          plan.apply(values, {sums[n].data() + call}, {inputs[n]}, stream);
        plan.synchronize(stream);
      });
    }
  }
  for (int n = 0; n < 4; ++n) CHECK(sums[n].to_host() == std::vector(calls, (n + 1.0) * values));
}

TEST_EVERYWHERE("A workspace that is passed is left alone, and a graph needs none",
                passed_workspace) {
  const Plan plan = sum_of_sizes();
  Array<double> x(plan, 100, 2.0);
  Array<double> sum(plan, 1);
  if (plan.backend() != "cpu") {
    replay_as_graph(plan, 2, [&](void* stream) { plan.apply(50, {sum}, {x}, stream); });
    CHECK(sum.to_host()[0] == 100);
  }
  Array<unsigned char> workspace(plan, plan.workspace_bytes(), 7);
  plan.apply(100, {sum, workspace}, {x});
  CHECK(sum.to_host()[0] == 200);
  CHECK((workspace.to_host() == std::vector<unsigned char>(plan.workspace_bytes(), 7)));
}

#if SEMTUNE_WITH_HIP
// The stand-in runs each launch at once, so this looks at which workspace a launch is given.
TEST_CASE("Calls that may run at once have different workspaces, and others take no more memory") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Plan plan = sum_of_sizes();
  const auto library = core::SharedLibrary::open(core::environment("SEMTUNE_HIP_LIBRARY"));
  hip_on_cpu::Control& control =
      *library.symbol<decltype(&hip_on_cpu_control)>("hip_on_cpu_control")();
  const Array<double> x(plan, 1, 2.0);
  Array<double> sums(plan, 2);
  const auto workspace_on = [&](void* stream, int result = 0) {
    plan.apply(1, {sums.data() + result}, {x}, stream);
    std::uintptr_t workspace = 0;
    std::memcpy(&workspace, &control.last_argument[offsetof(core::KernelArguments, arrays) + 8], 8);
    return workspace;
  };
  const auto in_graph = [&](int result) {
    std::uintptr_t workspace = 0;
    replay_as_graph(plan, 0, [&](void* stream) { workspace = workspace_on(stream, result); });
    return workspace;
  };
  // The stand-in takes any address for a stream.
  std::array<char, 200> streams{};
  const int objects = control.live_objects;
  const std::set used{workspace_on(nullptr), workspace_on(&streams[0]), workspace_on(&streams[1]),
                      in_graph(0), in_graph(1)};
  CHECK(used.size() == 5);
  CHECK(used.contains(workspace_on(&streams[1], 1)));
  CHECK(used.contains(in_graph(1)));
  CHECK(control.live_objects == objects);

  // A call whose second launch fails leaves its workspace spoilt.
  const std::uintptr_t before = workspace_on(nullptr);
  const long calls = control.calls;
  workspace_on(nullptr);
  control.fail_at = 2 * control.calls - calls - 1;
  check_fails(SEMTUNE_RUNTIME_ERROR, "launch a kernel", [&] { workspace_on(nullptr); });
  CHECK(workspace_on(nullptr) != before);

  std::set<std::uintptr_t> of_many;
  for (char& stream : streams) of_many.insert(workspace_on(&stream));
  CHECK(of_many.size() == 64);
  CHECK(sums.to_host()[0] == 2);
}
#endif

}  // namespace semtune::test
