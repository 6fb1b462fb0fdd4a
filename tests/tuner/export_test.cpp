#include "support/element.hpp"

namespace semtune::test {

TEST_EVERYWHERE("An exported plan is imported with no cache and no compiler", round_trip) {
  const Plan made = tune_or_load(4, Options().precision(Precision::f32).mode(Mode::no_tune));
  const std::string bytes = made.exported();
  fs::remove_all(box.cache());
  for (const char* tool : {"SEMTUNE_CXX", "SEMTUNE_HIPRTC_LIBRARY", "SEMTUNE_NVRTC_LIBRARY"})
    box.set(tool, "/missing");
  const Plan plan = import_plan(bytes);
  CHECK(json_of(plan)["source"] == "imported");
  CHECK(plan.exported() == bytes);
  const Element e = Element::curved(4);
  CHECK(largest(e.run(plan, {{"u", e.x}})[0] - e.run(made, {{"u", e.x}})[0]) == 0);
  CHECK_FALSE(fs::exists(box.cache()));
}

TEST_CASE("Import refuses another device, another problem, and damage") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const std::string bytes =
      tune_or_load(4, Options().strategy("pencil,evenodd=1,exact")).exported();
  const auto refused = [&](const std::string& words, const std::string& given,
                           const Named& options = {}) {
    check_fails(SEMTUNE_BAD_ARGUMENT, words, [&] { import_plan(given, options_of(options)); });
  };
  refused(R"(precision is "f64", not "f32")", bytes, {{"precision", "f32"}});
  refused("reproducible=on", bytes, {{"reproducible", "on"}});
  refused("no exported plan", bytes.substr(0, bytes.size() - 1));
  refused("longer than", std::string(70 << 20, ' '));
  box.set("HIP_ON_CPU_VERSION", "7");
  refused("runtime_version", bytes);
  box.set("HIP_ON_CPU_ARCH", "gfx942");
  refused(R"(arch is "gfx90a", not "gfx942")", bytes);
}

TEST_CASE("A plan on the caller's own basis is imported with that basis") {
  const Sandbox box;
  Options options;
  options.basis(basis_data(Basis::gauss, 3)).mode(Mode::no_tune);
  const std::string bytes = tune_or_load(3, options).exported();
  CHECK(json_of(import_plan(bytes, options))["basis"] == "own");
  check_fails(SEMTUNE_BAD_ARGUMENT, R"(basis is "own")", [&] { import_plan(bytes); });
}

}  // namespace semtune::test
