#include "space/candidates.hpp"

#include <set>

#include "kinds/element/basis.hpp"
#include "kinds/pointwise/declaration.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::core {
namespace {

std::set<std::string> families_of(const std::vector<Strategy>& strategies) {
  std::set<std::string> names;
  for (const Strategy& strategy : strategies) names.insert(strategy.family);
  return names;
}

}  // namespace

TEST_CASE("Every problem has the default, and at most 32 distinct candidates that print as pins") {
  const Target target =
      target_named(GENERATE("gfx908", "gfx90a", "gfx1100", "sm_75", "sm_90", "x86-64-v3"));
  const Precision precision = GENERATE(Precision::f64, Precision::f32);
  for (int lx = min_lx; lx <= max_lx; ++lx) {
    const auto problem = make_problem(lx, {.precision = precision});
    INFO(problem->title() << " on " << target.arch);
    const std::vector<Strategy> strategies = strategies_for(*problem, target, Effort::normal);
    std::set<std::string> texts;
    for (const Strategy& strategy : strategies) {
      texts.insert(to_text(strategy));
      CHECK(parse_strategy(to_text(strategy)) == strategy);
    }
    CHECK(texts.size() == strategies.size());
    CHECK(texts.size() <= 32);
    CHECK(texts.contains(to_text(problem->default_strategy(target))));
  }
}

TEST_CASE("Where only one block is resident, the kernel with a handover wins a tie") {
  const auto place_of = [](int lx, int handover) {
    const auto list = strategies_for(*make_problem(lx, {.op = "ax_stress"}), target_named("sm_90"),
                                     Effort::normal);
    const auto found = std::ranges::find_if(list, [&](const Strategy& one) {
      return one.family == "pencil" && one["pace"] == 2 && one["handover"] == handover;
    });
    return found == list.end() ? -1 : found - list.begin();
  };
  CHECK(place_of(16, 1) >= 0);
  CHECK(place_of(16, 1) < place_of(16, 0));
  CHECK(place_of(12, 1) == -1);
}

TEST_CASE("Every effort tries every family that the chip has") {
  const Effort effort = GENERATE(Effort::quick, Effort::normal, Effort::exhaustive);
  const auto on = [&](const char* arch, const char* op = "ax_helm") {
    return families_of(strategies_for(*make_problem(8, {.op = op}), target_named(arch), effort));
  };
  CHECK(on("sm_90", "opgrad") == std::set<std::string>{"1d", "flat", "kstep", "matrix", "pencil"});
  CHECK(on("gfx90a") == std::set<std::string>{"1d", "kstep", "matrix", "pencil"});
  CHECK(on("sm_90") == std::set<std::string>{"1d", "kstep", "matrix", "pencil"});
  CHECK(on("gfx1030") == std::set<std::string>{"1d", "kstep", "pencil"});
}

TEST_CASE(
    "kstep and 1d are cut short only on NVIDIA, beside pencil, from lx 4 and below exhaustive") {
  const auto count = [](const char* family, const char* arch, int lx,
                        Effort effort = Effort::normal, const char* pin = "") {
    const auto problem = make_problem(lx, {});
    const Restriction restriction{.pin = pin_for(parse_pins(pin), *problem)};
    return std::ranges::count(strategies_for(*problem, target_named(arch), effort, restriction),
                              family, &Strategy::family);
  };
  CHECK(count("kstep", "sm_90", 8) == 2);
  CHECK(count("1d", "sm_90", 8) == 1);
  CHECK(count("kstep", "sm_90", 2) > 2);
  CHECK(count("kstep", "gfx90a", 8) > 2);
  CHECK(count("1d", "gfx90a", 8) > 1);
  CHECK(count("1d", "sm_90", 8, Effort::exhaustive) == 3);
  CHECK(count("1d", "sm_90", 8, Effort::normal, "1d") == 3);
  REQUIRE(count("pencil", "sm_75", 24) == 0);
  CHECK(count("kstep", "sm_75", 24) > 2);
}

TEST_CASE("kstep's blocks are sized to the wave") {
  const auto sizes = [](const char* arch) {
    std::set<int> found;
    for (const Strategy& s :
         strategies_for(*make_problem(4, {}), target_named(arch), Effort::normal)) {
      if (s.family == "kstep") found.insert(s["eb"]);
    }
    return found;
  };
  CHECK(sizes("gfx90a") == std::set{1, 16, 32});
  CHECK(sizes("gfx1030") == std::set{1, 8, 16});
}

TEST_CASE("flat's small blocks are left to exhaustive where shared memory limits them") {
  const auto sizes = [](int lx, Effort effort) {
    std::set<int> found;
    for (const Strategy& s :
         strategies_for(*make_problem(lx, {.op = "lambda2"}), target_named("sm_90"), effort)) {
      if (s.family == "flat") found.insert(s["chunk"]);
    }
    return found;
  };
  CHECK(sizes(6, Effort::normal) == std::set{128, 256, 512});
  CHECK(sizes(7, Effort::normal) == std::set{512});
  CHECK(sizes(7, Effort::exhaustive) == std::set{128, 256, 512, 1024});
}

TEST_CASE("A tie in flat goes to the smaller block where that holds a whole element") {
  const Effort effort = GENERATE(Effort::quick, Effort::normal, Effort::exhaustive);
  const auto first_size = [&](const std::string& op, int lx) {
    const auto list = strategies_for(*make_problem(lx, {.op = op}), target_named("sm_90"), effort);
    const auto first = std::ranges::find(list, "flat", &Strategy::family);
    REQUIRE(first != list.end());
    return (*first)["chunk"];
  };
  CHECK(first_size("lambda2", 4) == 256);
  CHECK(first_size("opgrad", 6) == 256);
  CHECK(first_size("opgrad", 7) == 512);
}

TEST_CASE("A pin fixes what it names, and leaves the rest to the search") {
  const auto strategies = strategies_for(*make_problem(8, {}), target_named("gfx90a"),
                                         Effort::normal, {.pin = parse_pins("kstep,eb=3").front()});
  CHECK(strategies.size() > 1);
  for (const Strategy& strategy : strategies) CHECK(to_text(strategy).starts_with("kstep,eb=3,"));
}

TEST_CASE("A pin of any family fixes a knob wherever it exists") {
  const auto strategies = strategies_for(*make_problem(8, {}), target_named("gfx90a"),
                                         Effort::normal, {.pin = parse_pins("any,eb=3").front()});
  CHECK(families_of(strategies).size() == 4);
  for (const Strategy& s : strategies) CHECK((!s.knobs.contains("eb") || s["eb"] == 3));
  CHECK(families_of(strategies_for(*make_problem(8, {.op = "opgrad"}), target_named("gfx1030"),
                                   Effort::normal, {.pin = parse_pins("any,chunk=1").front()})) ==
        std::set<std::string>{"1d", "kstep", "pencil"});
  test::check_fails(SEMTUNE_BAD_PIN, "exact needs a family", [] { parse_pins("any,exact"); });
}

TEST_CASE("reproducible=on leaves out what rounds differently") {
  const auto problem = make_problem(8, {});
  const Target target = target_named("gfx90a");
  const auto strategies =
      strategies_for(*problem, target, Effort::exhaustive, {.reproducible = true});
  CHECK(families_of(strategies) == std::set<std::string>{"1d", "kstep", "pencil"});
  for (const Strategy& strategy : strategies) CHECK_THAT(to_text(strategy), !CONTAINS("evenodd"));
  test::check_fails(SEMTUNE_BAD_PIN, "reproducible=on", [&] {
    strategies_for(*problem, target, Effort::normal,
                   {parse_pins("pencil,evenodd=1").front(), true});
  });
}

TEST_CASE("evenodd is not tried on a matrix without the symmetry") {
  Basis basis = make_basis(BasisKind::gll, 8);
  basis.derivative[3] += 1e-9;
  const auto problem = make_problem(8, {.objects = {{"basis", basis}}});
  for (const Strategy& strategy : strategies_for(*problem, target_named("sm_90"), Effort::normal)) {
    CHECK_THAT(to_text(strategy), !CONTAINS("evenodd"));
  }
}

TEST_CASE("Trimming leaves each family its first strategy, however low the limit") {
  const Strategy kstep = make_strategy("kstep");
  std::vector<std::vector<Strategy>> lists{{}, {kstep, kstep}, {make_strategy("1d")}};
  trim_to(1, lists);
  CHECK(lists == decltype(lists){{}, {kstep}, {make_strategy("1d")}});
}

TEST_CASE("Where the default does not fit, the strategy that runs untimed is one that does") {
  Declaration eleven{.name = "eleven"};
  for (int n = 0; n < 11; ++n) {
    eleven.outputs.push_back({.name = fmt::format("w{}", n), .flux = true});
    eleven.inputs.push_back({.name = fmt::format("u{}", n), .kind = InputKind::field});
  }
  const auto problem = make_problem(16, {.objects = {{"operator", eleven}}});
  const Target target = target_named(GENERATE("gfx90a", "gfx1030", "sm_75"));
  REQUIRE_THROWS(schedule_of(*problem, target, problem->default_strategy(target)));
  for (const char* pin : {"", "pencil", "any,address=index"}) {
    const Restriction restriction{.pin = pin_for(parse_pins(pin), *problem)};
    CHECK_NOTHROW(schedule_of(*problem, target, untimed_strategy(*problem, target, restriction)));
  }
  test::check_fails(SEMTUNE_BAD_PIN, "shared memory", [&] {
    untimed_strategy(*problem, target, {.pin = parse_pins("kstep,exact").front()});
  });
}

}  // namespace semtune::core
