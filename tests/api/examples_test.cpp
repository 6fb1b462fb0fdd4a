#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

std::string output_of(const std::string& example, Words arguments = {}) {
  arguments.insert(arguments.begin(),
                   fs::path(SEMTUNE_PROGRAM).replace_filename("example_" + example));
  const core::Finished finished = core::run_process(arguments);
  INFO(finished.output << finished.errors);
  REQUIRE(finished.exit_status == 0);
  return finished.output;
}

void check_poisson(Sandbox& box) {
  box.set("SEMTUNE_MODE", "no-tune");
  std::vector<double> errors;
  for (const std::string& line : core::split(output_of("poisson"), '\n'))
    errors.push_back(std::stod(core::split(line, ' ').back()));
  REQUIRE(errors.size() >= 4);
  for (std::size_t n = 1; n < errors.size(); ++n) CHECK(errors[n] < errors[n - 1] / 50);
  CHECK(errors.back() < 1e-9);
}

}  // namespace

TEST_EVERYWHERE("The short examples print their known answers", short_examples) {
  box.set("SEMTUNE_EFFORT", "quick");
  box.set("SEMTUNE_MEMORY_LIMIT", "8M");
  CHECK_THAT(output_of("ax_helm"), CONTAINS("0.75 -0.25 -0.25 0 -0.25 0 0 0 from"));
  CHECK_THAT(output_of("own_operator"), CONTAINS("energy 16.0000000000 from"));
  box.set("SEMTUNE_MODE", "no-tune");
  CHECK_THAT(output_of("diffusion"), CONTAINS("energy 24.0000000000 from"));
  CHECK(output_of("cg_update") == "x 0.5, rr 9000\n");
  if (SEMTUNE_WITH_FORTRAN != 0)
    CHECK_THAT(output_of("fortran"), CONTAINS("energy 8.0000000000 from"));
}

TAGGED_TEST_EVERYWHERE("The Poisson example's error falls spectrally", poisson, "[unsanitized]") {
  check_poisson(box);
}

TAGGED_TEST_EVERYWHERE("The elasticity example's error falls spectrally, in a few Newton steps",
                       elasticity, "[unsanitized]") {
  box.set("SEMTUNE_MODE", "no-tune");
  // The stand-in would take minutes for the larger sizes.
  const bool is_slow = json_of(tune_or_load(0, Options().op("scal")))["device"] == "HIP on the CPU";
  std::vector<double> errors;
  for (const std::string& line :
       core::split(output_of("elasticity", is_slow ? Words{"3"} : Words{}), '\n')) {
    errors.push_back(std::stod(core::split(line, ' ').back()));
    CHECK(std::stoi(core::split(line, ' ').at(4)) <= 6);
  }
  REQUIRE(errors.size() == (is_slow ? 1 : 3));
  CHECK(errors.front() < 5e-3);
  for (std::size_t n = 1; n < errors.size(); ++n) CHECK(errors[n] < errors[n - 1] / 100);
}

}  // namespace semtune::test
