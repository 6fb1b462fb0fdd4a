#include "common/check.hpp"

#include "support/catch.hpp"

namespace {

// The solver copies a large value and a small one. semtune's copy of the small one is out by a
// part.
semtune::adapter::Difference difference_with(double error, double accuracy) {
  using namespace semtune;
  std::array<double, 2> in{1, 1e-9};
  std::array<double, 2> out{};
  adapter::Check check({Device(Options().backend(Backend::cpu)), Precision::f64, nullptr},
                       {.outputs = {{out.data(), 1}, {&out[1], 1}},
                        .fields = {{in.data(), 2}},
                        .accuracy = accuracy});
  while (check.needs_solvers_result()) out = in;
  out = {in[0], in[1] * (1 + error)};
  return check.compare({});
}

}  // namespace

TEST_CASE("An adapter's check holds each output to its own size, and to its operator's accuracy") {
  CHECK_FALSE(difference_with(1e-12, 0).is_too_large);
  CHECK(difference_with(1e-8, 0).is_too_large);
  CHECK_FALSE(difference_with(1e-8, 3e-8).is_too_large);
  CHECK(difference_with(1e-7, 3e-8).is_too_large);
}
