// What the library does to the HIP runtime and to its caller's state, seen from the stand-in.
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

TEST_CASE("Tuning leaves one module, and the caller's arrays as they were") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Runtime hip;
  const Plan first = tune_scal("stream,exact");
  const Array<double> mine(first, 1000, 7.0);
  const int before = hip.control()->live_objects;
  const Plan second = tune_scal("stream");
  CHECK(hip.control()->live_objects == before + 1);
  CHECK(mine.to_host() == std::vector(1000, 7.0));
}

TEST_CASE("Tuning inside a stream capture leaves it whole, and apply is captured") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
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
