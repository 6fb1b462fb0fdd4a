// What the library does to the HIP runtime and to its caller's state, seen from the stand-in.
#include "device/device.hpp"
#include "support/sandbox.hpp"

#if SEMTUNE_WITH_HIP
#include "hip_on_cpu/control.hpp"
#include "runtime/hip_calls.hpp"

namespace semtune::test {
namespace {

struct Runtime : core::HipCalls {
  Runtime() : HipCalls{core::SharedLibrary::open(core::environment("SEMTUNE_HIP_LIBRARY"))} {}

  SEMTUNE_BIND(control, hip_on_cpu_control);
  SEMTUNE_BIND(begin_capture, hipStreamBeginCapture);
  SEMTUNE_BIND(end_capture, hipStreamEndCapture);
  SEMTUNE_BIND(launch_graph, hipGraphLaunch);
};

Plan tune_scal(const std::string& pin) {
  return tune_or_load(0, Options()
                             .op("scal")
                             .strategy(pin)
                             .effort(Effort::quick)
                             .elements(1)
                             .mode(Mode::retune)
                             .memory_limit(1 << 19));
}

void check_doubles(const Plan& plan) {
  Array<double> x(plan, {1, 2, 3});
  plan.apply(3, {x}, {Array<double>(plan, 1, 2.0)});
  CHECK(x.to_host() == std::vector<double>{2, 4, 6});
}

void fail_each_call_in_turn(const std::string& pin) {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Runtime hip;
  hip_on_cpu::Control& control = *hip.control();
  const int before = control.live_objects;
  int errors = 0;
  for (long turn = 0;; ++turn) {
    INFO("call " << turn);
    control.fail_at = control.calls + turn;
    std::optional<Plan> plan;
    try {
      plan = tune_scal(pin);
    } catch (const Error& error) {
      CHECK(error.status() == SEMTUNE_RUNTIME_ERROR);
      CHECK_THAT(error.what(), CONTAINS("HIP cannot"));
      ++errors;
    }
    const bool reached = control.calls > std::exchange(control.fail_at, -1);
    CHECK(hip.take_last_error() == hipSuccess);
    if (plan) check_doubles(*plan);
    plan.reset();
    REQUIRE(control.live_objects == before);
    if (!reached) break;
  }
  CHECK(errors > 50);
}

}  // namespace

TEST_CASE(
    "A failure at each HIP call of a pinned plan is an error or harmless, and leaks nothing") {
  fail_each_call_in_turn("stream,exact");
}
TEST_CASE("A failure at each HIP call of a tuning is an error or harmless, and leaks nothing",
          "[thorough]") {
  fail_each_call_in_turn("stream,bytes=128,block=256");
}

TEST_CASE("Tuning leaves only the winner's module on the device") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Runtime hip;
  const Plan first = tune_scal("stream,exact");
  const int before = hip.control()->live_objects;
  const Plan second = tune_scal("stream");
  CHECK(hip.control()->live_objects == before + 1);
}

TEST_CASE("Tuning inside a stream capture leaves it whole, and apply is captured") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_VERSION", GENERATE("50700000", "60300000"));
  const Runtime hip;
  const Plan first = tune_scal("stream,exact");
  Array<double> x(first, 1, 1.0);
  const Array<double> a(first, 1, 2.0);
  hipStream_t stream = nullptr;
  REQUIRE(hip.create_stream(&stream, 0) == hipSuccess);
  REQUIRE(hip.begin_capture(stream, hipStreamCaptureModeGlobal) == hipSuccess);
  const Plan plan = tune_scal("stream");
  plan.apply(1, {x}, {a}, stream);
  CHECK(hip.end_capture(stream, nullptr) == hipSuccess);
  CHECK(x.to_host()[0] == 1);
  for (int n = 0; n < 3; ++n) CHECK(hip.launch_graph(nullptr, stream) == hipSuccess);
  CHECK(x.to_host()[0] == 8);
  CHECK(hip.destroy_stream(stream) == hipSuccess);
}

TEST_CASE(
    "A ROCm that would leave the kernel out of a graph is refused a stream that is captured") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_VERSION", "50221153");
  const Runtime hip;
  const Plan plan = tune_scal("stream,exact");
  Array<double> x(plan, 1, 1.0);
  const Array<double> a(plan, 1, 2.0);
  hipStream_t stream = nullptr;
  REQUIRE(hip.create_stream(&stream, 0) == hipSuccess);
  plan.apply(1, {x}, {a}, stream);
  REQUIRE(hip.begin_capture(stream, hipStreamCaptureModeGlobal) == hipSuccess);
  check_fails(SEMTUNE_RUNTIME_ERROR, "ROCm before 5.3", [&] { plan.apply(1, {x}, {a}, stream); });
  CHECK(hip.end_capture(stream, nullptr) == hipSuccess);
  CHECK(x.to_host()[0] == 2);
  CHECK(hip.destroy_stream(stream) == hipSuccess);
}

TEST_CASE("Timing events do without the system fence, from the ROCm that allows it") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const auto [version, flags] =
      GENERATE(std::pair("50500000", 0U), std::pair("50600000", 0x20000000U));
  box.set("HIP_ON_CPU_VERSION", version);
  CHECK(json_of(tune_scal("stream"))["source"] == "tuned");
  CHECK(Runtime().control()->last_event_flags == flags);
}

TEST_CASE("An APU has no more free memory than its host") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  constexpr std::size_t quota = std::size_t{1} << 50U;
  box.set("HIP_ON_CPU_MEMORY", std::to_string(quota));
  CHECK(core::open_device(core::Backend::hip)->free_bytes() > quota / 2);
  box.set("HIP_ON_CPU_NAME", "AMD Instinct MI300A");
  CHECK(core::open_device(core::Backend::hip)->free_bytes() < quota / 2);
}

TEST_CASE("An entry serves both xnack modes") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a:sramecc+:xnack-");
  const Words tuning{"tune", "--operator", "scal", "--elements", "1", "--effort", "quick"};
  const Json tuned = rows_of(tuning).at(0);
  box.set("SEMTUNE_MODE", "load-only");
  box.set("HIP_ON_CPU_ARCH", "gfx90a:sramecc+:xnack+");
  CHECK(rows_of(tuning).at(0)["entry"] == tuned["entry"]);
  box.set("HIP_ON_CPU_ARCH", "gfx90a:sramecc-:xnack+");
  CHECK(run_semtune(tuning).exit_status == 1);
}

TEST_CASE("A ROCm that cannot be loaded is an error with the loader's reason") {
  Sandbox box;
  write_file(box.path("rocm/lib/libamdhip64.so"), std::string(1000, 'x'));
  box.set("ROCM_PATH", box.path("rocm"));
  box.set("SEMTUNE_BACKEND", GENERATE("auto", "hip"));
  box.set("CUDA_VISIBLE_DEVICES", "-1");
  const core::Finished finished = run_semtune({"tune", "--mode", "no-tune"});
  CHECK(finished.exit_status == 1);
  CHECK_THAT(finished.errors, CONTAINS("cannot be loaded") && CONTAINS("invalid ELF header"));
}

TEST_CASE("A plan stays with its device, and the caller's current device stays as it is") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_DEVICES", "2");
  const Runtime hip;
  REQUIRE(hip.set_device(1) == hipSuccess);
  const Plan plan = tune_scal("stream,exact");
  REQUIRE(hip.set_device(0) == hipSuccess);
  check_doubles(plan);
  int current = -1;
  CHECK(hip.get_device(&current) == hipSuccess);
  CHECK(current == 0);
}

TEST_CASE("A runtime that fails is never a quiet move to the CPU") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Runtime hip;
  box.set("SEMTUNE_BACKEND", "auto");
  hip.control()->fail_at = hip.control()->calls;
  check_fails(SEMTUNE_RUNTIME_ERROR, "count its devices", [] { tune_scal("stream,exact"); });
  box.set("HIP_ON_CPU_DEVICES", "0");
  CHECK(tune_scal("stream,exact").backend() != "hip");
  box.set("SEMTUNE_BACKEND", "hip");
  check_fails(SEMTUNE_NO_DEVICE, "there is no hip device", [] { tune_scal("stream,exact"); });
}

}  // namespace semtune::test
#endif
