#include "kinds/source.hpp"

#include "support/kernel_bench.hpp"

namespace semtune::core {

// A family has to say whether it keeps the common order of sums.
static_assert(!std::is_default_constructible_v<CommonOrder>);
static_assert(!std::is_default_constructible_v<Family>);

TEST_CASE("A knob that is used but not defined is a compile error, in #if too") {
  const test::Sandbox box;
  test::KernelBench bench(2, {});
  const Problem& problem = bench.request.problem;
  const Family& simd = family_named("simd");
  SourceParts parts{.file = simd.file,
                    .macros = problem.operator_macros + problem.parameter_macros,
                    .knobs = make_strategy("simd").knobs,
                    .knobs_left_off = simd.knobs_left_off};
  const auto compile = [&] {
    bench.compile(assemble_source(problem, bench.context.target(), parts));
  };
  CHECK_NOTHROW(compile());
  std::erase(parts.knobs_left_off, "address");
  test::check_fails(SEMTUNE_COMPILE_FAILED, "uses the knob address, which is not defined", compile);
}

}  // namespace semtune::core
