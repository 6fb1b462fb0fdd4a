// The verifier, shown kernels that are wrong.
#include "verify/device_arrays.hpp"

#include "support/kernel_bench.hpp"

namespace semtune::core {
namespace {

using namespace test;

bool passes_in_every_order(Sandbox& box, KernelBench& bench, const Candidate& candidate) {
  DeviceArrays arrays(*bench.context.device, bench.request.problem.signature, bench.data(),
                      {bench.data().distinct_elements()});
  const Kernel kernel = bench.kernel(candidate);
  return std::ranges::all_of(Words{"forward", "backward", "shuffled"}, [&](const auto& order) {
    box.set("HIP_ON_CPU_ORDER", order);
    return arrays.check(kernel).ok();
  });
}

// A barrier may be dead code in some of a family's strategies, but not in all.
void check_each_barrier_matters(const std::string& arch, int lx, const Words& strategies,
                                int barriers, const Named& options = {}) {
  Sandbox box;
  NEEDS_STAND_IN(box, arch);
  KernelBench bench(lx, options);
  std::map<int, bool> caught;
  for (const std::string& strategy : strategies) {
    const Candidate whole = bench.candidate(strategy);
    REQUIRE(passes_in_every_order(box, bench, whole));
    const std::string file = fmt::format("/families/{}.h\"", whole.strategy.family);
    const std::string call = "_barrier();";
    int number = 0;
    for (auto at = whole.source.find(call, whole.source.rfind(file)); at != std::string::npos;
         at = whole.source.find(call, at + 1)) {
      const auto begin = whole.source.rfind(' ', at);
      // The stand-in's MFMA makes a wave's lanes meet, so it cannot miss this one.
      if (whole.strategy.family == "matrix" && whole.source[begin + 1] == 'w') continue;
      Candidate mutant = whole;
      mutant.source.replace(begin, at + call.size() - begin, ";");
      bool& found = caught[number++];
      found = found || !passes_in_every_order(box, bench, mutant);
    }
  }
  CHECK(std::ssize(caught) == barriers);
  for (const auto& [number, found] : caught) {
    INFO(strategies.front() << ", barrier " << number);
    CHECK(found);
  }
}

}  // namespace

TEST_CASE("The verifier refuses no-op, partial, NaN, transposed and out-of-bounds kernels") {
  const Sandbox box;
  KernelBench bench(3, {});
  DeviceArrays arrays(*bench.context.device, bench.request.problem.signature, bench.data(),
                      {bench.data().distinct_elements()});
  const Candidate right = bench.candidate("simd");
  const Kernel sound = bench.kernel(right);
  const auto fault_with = [&](const std::string& from, const std::string& to) {
    // The right answer is in the buffer when the wrong kernel starts.
    REQUIRE(arrays.check(sound).ok());
    return arrays.check(bench.kernel(edited(right, from, to))).fault;
  };
  const std::string start = "Scratch scratch;";
  CHECK_THAT(fault_with(start, start + "return;"), CONTAINS("not written, in element 0"));
  CHECK_THAT(fault_with("position < end;", "position < end && position + 1 < arguments.count;"),
             CONTAINS(fmt::format("not written, in element {}", arrays.elements() - 1)));
  CHECK_THAT(
      fault_with("w.t = h1", "if (u.value > real(0.99)) w.r = __builtin_nan(\"\"); w.t = h1"),
      CONTAINS("not finite"));
  CHECK_THAT(fault_with("Transposed ? l + points_1d * i : i + points_1d * l", "l + points_1d * i"),
             CONTAINS("is off by"));
  CHECK_THAT(fault_with("dot(g13, g23,", "dot(g23, g13,"), CONTAINS("is off by"));
  CHECK_THAT(fault_with("w.t = h1", "w.t = (1 + 1e-11) * h1"), CONTAINS("is off by"));
  CHECK(fault_with(start, start + "arguments.output(0)[-1] = 0;") == "it writes outside w");
  CHECK(fault_with(start, start + "arguments.output(0)[arguments.count * 27] = 0;") ==
        "it writes outside w");
}

TEST_CASE("A kernel that overwrites an input does not make the next one fail") {
  const Sandbox box;
  KernelBench bench(3, {});
  DeviceArrays arrays(*bench.context.device, bench.request.problem.signature, bench.data(),
                      {bench.data().distinct_elements()});
  const Candidate right = bench.candidate("simd");
  const std::string start = "Scratch scratch;";
  const Kernel spoiler =
      bench.kernel(edited(right, start, start + "const_cast<real&>(arguments.input(1)[0]) = 99;"));
  CHECK_THAT(arrays.check(spoiler).fault, CONTAINS("is off by"));
  CHECK(arrays.check(bench.kernel(right)).ok());
  // A race launches its finalists on the arrays on which it then checks the winner.
  arrays.launch(spoiler, std::nullopt);
  CHECK(arrays.check(bench.kernel(right)).ok());
}

TEST_CASE("The verifier judges every value of an element whose inputs repeat an earlier one's") {
  const Sandbox box;
  KernelBench bench(3, {{"precision", GENERATE("f64", "f32")}});
  DeviceArrays arrays(*bench.context.device, bench.request.problem.signature, bench.data(),
                      {3 * bench.data().distinct_elements()});
  const auto scale_last_value = [&](double factor) {
    const std::string spoil = fmt::format(
        "if (end == arguments.count) arguments.output(0)[end * 27 - 1] *= real({:a});", factor);
    const std::string last_brace = "\n}\n";
    return arrays.check(
        bench.kernel(edited(bench.candidate("simd"), last_brace, spoil + last_brace)));
  };
  CHECK(scale_last_value(1 + epsilon(bench.request.problem.precision)).ok());
  CHECK_THAT(scale_last_value(2).fault,
             CONTAINS(fmt::format("in element {},", arrays.elements() - 1)));
}

TEST_CASE("A kernel that reads another element fails, even if that is a copy away") {
  const Sandbox box;
  const auto fault_with = [](KernelBench bench, const std::string& family, const std::string& from,
                             const std::string& to) {
    const std::int64_t distinct = bench.data().distinct_elements();
    DeviceArrays arrays(*bench.context.device, bench.request.problem.signature, bench.data(),
                        {3 * distinct + 1});
    REQUIRE(arrays.check(bench.kernel(bench.candidate(family))).ok());
    return arrays
        .check(bench.kernel(
            edited(bench.candidate(family), from, fmt::format(fmt::runtime(to), distinct))))
        .fault;
  };
  CHECK_THAT(fault_with({2, {}}, "simd", "coefficients.read(arguments, first, q)",
                        "coefficients.read(arguments, first % ({} * 8), q)"),
             CONTAINS("is off by"));
  CHECK_THAT(fault_with({0, {{"operator", "axpy"}}}, "stream", "operands.read(arguments, q)",
                        "operands.read(arguments, q % {})"),
             CONTAINS(", not "));
  CHECK_THAT(fault_with({0, {{"operator", "dot"}}}, "reduce", "operands.read(arguments, q)",
                        "operands.read(arguments, q % {})"),
             CONTAINS(", not "));
}

TEST_CASE("A kernel that swaps two scalars or two vectors fails") {
  const Sandbox box;
  const auto passes = [&](const std::string& formula) {
    semtune::Operator op(
        "weighted",
        "inline void pointwise(real& z, double a, double b, real x, real y) { z = " + formula +
            "; }",
        SEMTUNE_VECTOR);
    op.output("z", semtune::Terms::direct)
        .host_scalar("a")
        .result("b")
        .per_point("x")
        .per_point("y");
    op.reference([](int, const double*, const double*, double* const* out, const double* const* in,
                    void*) { *out[0] = *in[0] * *in[2] + 2 * *in[1] * *in[3]; });
    const semtune::Options options =
        test::options_of({{"precision", "f32"}, {"mode", "no-tune"}, {"strategy", "stream,exact"}})
            .op(op);
    semtune_plan* plan = nullptr;
    const semtune_status status = semtune_tune_or_load(0, options.get(), &plan);
    semtune_plan_destroy(plan);
    return status != SEMTUNE_VERIFY_FAILED;
  };
  CHECK(passes("a * x + 2 * b * y"));
  CHECK_FALSE(passes("b * x + 2 * a * y"));
  CHECK_FALSE(passes("a * y + 2 * b * x"));
}

TEST_CASE("A field that borrows pencil's cube needs both of its barriers", "[unsanitized]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx1030");
  KernelBench bench(7, {});
  const Candidate whole = bench.candidate("pencil,cubes=1");
  CHECK(passes_in_every_order(box, bench, whole));
  for (const char* spoilt : {"block_barrier();\n    work();", "work();\n    block_barrier();"})
    CHECK(!passes_in_every_order(box, bench, edited(whole, spoilt, "work();")));
}

TEST_CASE("Removing any barrier makes a kernel fail", "[unsanitized]") {
  const std::string arch = GENERATE("gfx90a", "gfx1030");
  check_each_barrier_matters(arch, 4, {"1d,chunk=128"}, 2);
  check_each_barrier_matters(arch, 5, {"flat"}, 1, {{"operator", "opgrad"}});
  check_each_barrier_matters(arch, 3, {"pencil,eb=8"}, 8, {{"lxd", "4"}});
  if (arch == "gfx1030") {
    check_each_barrier_matters(arch, 3, {"convect,eb=8"}, 7,
                               {{"operator", "advect"}, {"lxd", "4"}});
    check_each_barrier_matters(arch, 4, {"fdm,eb=3"}, 3, {{"operator", "fdm"}});
  }
  check_each_barrier_matters(arch, 4, {"kstep,eb=8", "kstep,eb=8,barrier=wave"}, 5);
  if (arch == "gfx90a")
    check_each_barrier_matters(arch, 5, {"matrix,waves=2", "matrix,waves=2,cubes=1"}, 4);
}

TEST_CASE("The wave barrier fails where lx squared does not divide the wave") {
  Sandbox box;
  const auto [arch, lx] = GENERATE(std::pair("gfx90a", 6), std::pair("gfx1030", 8));
  NEEDS_STAND_IN(box, arch);
  KernelBench bench(lx, {});
  const Candidate whole = bench.candidate("kstep,eb=4");
  CHECK(passes_in_every_order(box, bench, whole));
  CHECK_FALSE(passes_in_every_order(box, bench, edited(whole, "KNOB_BARRIER 0", "KNOB_BARRIER 1")));
}

}  // namespace semtune::core
