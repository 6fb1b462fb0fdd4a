// Element operators with outputs in place, and with sums, minima and maxima.
#include "support/kernel_bench.hpp"

namespace semtune::test {
namespace {

// A reduction comes first, so that the arrays' numbers differ from the outputs'.
Operator with_everything(bool flux) {
  return Operator("everything", fmt::format(R"(
    inline void pointwise(const Node& node, double& total, Output& w, double& low, Output& z,
                          double& high, Field u, real k, double a, double b) {{
      {} = a * k * u.r;
      z.direct = b * u.t;
      total = node.w3 * u.s * k;
      low = u.value;
      high = fabs(u.r) * a;
    }})",
                                            flux ? "w.s" : "w.direct"))
      .output("total", Terms::sum)
      .output("w", (flux ? Terms::flux : Terms::direct) | Terms::in_place)
      .output("low", Terms::min)
      .output("z", Terms::direct | Terms::in_place)
      .output("high", Terms::max)
      .field("u")
      .per_point("k")
      .host_scalar("a")
      .result("b");
}

Operator sum_of_values() {
  return Operator("sum_of_values",
                  "inline void pointwise(const Node&, double& s, double& m, real x) { s = m = x; }")
      .output("s", Terms::sum)
      .output("m", Terms::max)
      .per_point("x");
}

}  // namespace

TEST_EVERYWHERE(
    "Every family adds in place and reduces, and those with columns agree in their bits",
    in_every_family) {
  const bool flux = GENERATE(false, true);
  const Operator op = with_everything(flux);
  const Named options{{"precision", flux ? "f64" : "f32"}};
  KernelBench bench(5, options, &op);
  Named on_cpu = options;
  on_cpu["backend"] = "cpu";
  KernelBench cpu(5, on_cpu, &op);
  const core::Verdict usual = cpu.verdict(cpu.candidate("simd"));
  REQUIRE(usual.fault.empty());
  const core::Target& target = bench.context.target();
  Words strategies{"simd,width=2,prefetch=1"};
  if (target.is_gpu())
    strategies = {"kstep,eb=3", "pencil,eb=4,ahead=2", flux ? "1d,chunk=100" : "flat,chunk=100"};
  if (flux && target.matrix_f64) strategies.emplace_back("matrix");
  for (const std::string& strategy : strategies) {
    INFO(strategy);
    const core::Candidate candidate = bench.candidate(strategy);
    const core::Verdict verdict = bench.verdict(candidate);
    CHECK(verdict.fault.empty());
    const bool common = keeps_common_order(bench.request.problem, candidate.strategy);
    CHECK(common == (strategy[0] == 's' || strategy[0] == 'k' || strategy[0] == 'p'));
    if (common) CHECK(verdict.output_hash == usual.output_hash);
  }
}

TEST_CASE("An element kernel that counts its spare threads, or adds their values again, fails") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Operator op = with_everything(false);
  KernelBench bench(5, {{"precision", "f32"}}, &op);
  const auto fault_with = [&](const std::string& strategy, const std::string& from,
                              const std::string& to) {
    return bench.verdict(edited(bench.candidate(strategy), from, to)).fault;
  };
  CHECK_THAT(fault_with("pencil,eb=4", "member() != 0 || is_spare", "member() != 0"),
             CONTAINS("total is"));
  CHECK_THAT(fault_with("flat,chunk=100", "if (!is_spare) totals", "totals"), CONTAINS("total is"));
  CHECK_THAT(fault_with("pencil,eb=4", "if (is_spare) return;", ""), CONTAINS("is off by"));
}

TEST_EVERYWHERE("A sum over elements loses nothing between them, and passes infinities and NaNs on",
                exact_sums) {
  const Plan plan = tune_or_load(2, Options().op(sum_of_values()).mode(Mode::no_tune));
  const Plan dot = tune_or_load(0, Options().op("dot").mode(Mode::no_tune));
  Array<double> results(plan, 2);
  Array<std::byte> workspace(plan, std::max(plan.workspace_bytes(), dot.workspace_bytes()));
  // Each term is the only value of an element that is not zero.
  const auto reduce = [&](const std::vector<double>& terms) {
    std::vector<double> values(8 * terms.size());
    for (std::size_t n = 0; n < terms.size(); ++n) values[8 * n + n % 8] = terms[n];
    const Array<double> x(plan, values);
    dot.apply(values.size(), {results, workspace}, {x, x});
    plan.apply(terms.size(), {results.data(), results.data() + 1, workspace}, {x});
    return results.to_host();
  };
  CHECK(reduce({}) == std::vector<double>{0, -HUGE_VAL});
  CHECK(reduce({1e300, 3, -1e300, -0.5}) == std::vector<double>{2.5, 1e300});
  CHECK(reduce({0x1p-1074, 0x3p-1074, -0x1p-1022})[0] == 0x4p-1074 - 0x1p-1022);
  CHECK(reduce({0x1.fffffffffffffp1023})[0] == 0x1.fffffffffffffp1023);
  CHECK(reduce({1, -HUGE_VAL})[0] == -HUGE_VAL);
  CHECK(std::isnan(reduce({HUGE_VAL, -HUGE_VAL})[0]));
  CHECK(std::isnan(reduce({1, -NAN, 2})[0]));
  CHECK(std::isnan(reduce({1, -NAN, 2})[1]));
}

TEST_CASE("A sum runs on through the launches of a call that is cut into pieces") {
  Sandbox box;
  if (GENERATE(false, true)) NEEDS_STAND_IN(box, "gfx90a");
  const Operator op = sum_of_values();
  KernelBench bench(2, {}, &op);
  const core::Problem& problem = bench.request.problem;
  const core::Device& device = *bench.context.device;
  const core::Candidate candidate =
      bench.candidate(bench.context.target().is_gpu() ? "kstep" : "simd");
  // An array that the kernel never reads is so large that a piece has 64 elements.
  core::Signature signature = problem.signature;
  signature.arrays.push_back({.type = core::ValueType::f64, .extent = {1 << 22}});
  const core::Kernel kernel(device, bench.compile(candidate.source), problem.kernel_name(),
                            candidate.schedule, signature, {},
                            std::make_shared<core::PlanArrays>(device, Words{}));
  std::vector<double> x(8 * 150, 1);
  x[3] = 5;
  std::array<double, 2> results{};
  std::string workspace(signature.arrays[2].bytes_for(0), 0);
  kernel.launch(
      150, std::array<void*, 5>{results.data(), &results[1], workspace.data(), x.data(), x.data()},
      nullptr);
  device.synchronize(nullptr);
  CHECK(results == std::array<double, 2>{1204, 5});
}

TEST_CASE("A fused sum gives the energy, and a user's reference may give it for a whole element") {
  const Sandbox box;
  Operator op(
      "energy",
      "inline void pointwise(const Node& node, double& e, Field u) { e = node.w3 * u.value; }");
  op.output("e", Terms::sum).field("u");
  op.reference([](int lx, const double*, const double* w, double* const* out,
                  const double* const* in, void*) {
    for (int q = 0; q < lx * lx * lx; ++q)
      *out[0] += w[q % lx] * w[q / lx % lx] * w[q / lx / lx] * in[0][q];
  });
  const Plan plan = tune_or_load(4, Options().op(op).mode(Mode::no_tune));
  Array<double> energy(plan, 1);
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  plan.apply(3, {energy, workspace}, {Array<double>(plan, 3 * 64, 1.0)});
  CHECK_THAT(energy.to_host()[0], WithinRel(24, 1e-14));
  check_fails(SEMTUNE_BAD_ARGUMENT, "add SEMTUNE_IN_PLACE to",
              [&] { op.output("w", Terms::in_place); });
}

}  // namespace semtune::test
