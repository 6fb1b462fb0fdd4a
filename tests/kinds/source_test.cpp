#include "kinds/source.hpp"

#include "support/kernel_bench.hpp"

namespace semtune::core {

// A family has to say whether it keeps the common order of sums.
static_assert(!std::is_default_constructible_v<CommonOrder>);
static_assert(!std::is_default_constructible_v<Family>);

TEST_CASE("A knob that a family lacks is off if it is the platform's, and else a compile error") {
  const test::Sandbox box;
  test::KernelBench bench(2, {});
  const Problem& problem = bench.request.problem;
  SourceParts parts{.file = family_named("simd").file,
                    .macros = problem.operator_macros + problem.parameter_macros,
                    .knobs = make_strategy("simd").knobs};
  const auto source = [&] { return assemble_source(problem, bench.context.target(), parts); };
  CHECK_THAT(source(), CONTAINS("#define SEMTUNE_KNOB_ADDRESS 0\n"));
  CHECK_NOTHROW(bench.compile(source()));
  parts.knobs.erase("prefetch");
  test::check_fails(SEMTUNE_COMPILE_FAILED, "uses the knob prefetch, which is not defined",
                    [&] { bench.compile(source()); });
}

using test::Sandbox;

TEST_EVERYWHERE("A kernel has its operator's name, even if that is a word of the language", names) {
  test::KernelBench bench(0, {{"operator", "xor"}});
  const Candidate candidate = bench.candidate("stream");
  const Binary binary = bench.compile(candidate.source);
  CHECK_NOTHROW(bench.context.device->load(binary, "semtune_xor", candidate.schedule));
  CHECK_THROWS(bench.context.device->load(binary, "semtune_axpy", candidate.schedule));
}

}  // namespace semtune::core
