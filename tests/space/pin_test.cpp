#include "space/pin.hpp"

#include <random>

#include "space/searcher.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::core {
namespace {

std::string pin_at(int lx, std::string_view text) {
  const auto pin = pin_for(parse_pins(text), *make_problem(lx, {}));
  return pin ? to_text(*pin) : "none";
}

}  // namespace

TEST_CASE("A pin reads the same however it is typed") {
  CHECK(pin_at(8, "kstep,eb=4,barrier=wave") == "kstep,eb=4,barrier=wave");
  CHECK(pin_at(8, " KStep , Barrier = WAVE,eb=4 ;\r\n") == "kstep,eb=4,barrier=wave");
  CHECK(pin_at(8, "kstep,exact,pad=off") == "kstep,eb=1,exact");
  CHECK(pin_at(8, " ") == "none");
}

TEST_CASE("Whatever a random pin allows is printed so that it reads back the same") {
  std::mt19937 random(1);
  const auto pick = [&](const auto& items) -> const auto& {
    return items[random() % items.size()];
  };
  const Words arches{"gfx90a", "gfx1030", "sm_90", "x86-64-v3"};
  int strategies = 0;
  for (int turn = 0; turn < 600; ++turn) {
    const Family& family = turn % 2 == 0 ? family_named("any") : *pick(families());
    const Knob& knob = pick(family.knobs);
    const int value =
        knob.least + static_cast<int>(random() % std::min(5, knob.most - knob.least + 1));
    const Pin pin{.fixed = {family.name, {{knob.name, knob.power_of_two ? knob.most : value}}}};
    INFO(to_text(pin));
    CHECK(parse_pins(to_text(pin)).at(0).fixed == pin.fixed);
    const Operator& op = turn % 4 == 0 ? operator_named("ax_helm") : pick(built_in_operators());
    const auto problem = make_problem(op.takes_lx ? 4 : 0, {.op = op.name});
    if (!pin_for({pin}, *problem)) continue;
    std::vector<Strategy> allowed;
    try {
      allowed =
          seeded_strategies({*problem, target_named(pick(arches)), {.pin = pin}}, Effort::quick);
    } catch (const Error& error) {
      CHECK(error.status() == SEMTUNE_BAD_PIN);
    }
    for (const Strategy& strategy : allowed) {
      CHECK(parse_strategy(to_text(strategy)) == strategy);
      CHECK(pin.allows(strategy));
      ++strategies;
    }
  }
  CHECK(strategies > 500);
}

TEST_CASE("The narrowest pin wins") {
  const char* pins = "ax_helm/8:pencil,eb=2; 1d; ax_helm:kstep; opgrad:matrix";
  CHECK(pin_at(8, pins) == "pencil,eb=2");
  CHECK(pin_at(6, pins) == "kstep");
  CHECK(pin_at(6, "ax_helm/8:pencil; 1d") == "1d");
  CHECK(pin_at(6, "opgrad:1d") == "none");
}

TEST_CASE("The scope that the report prints takes in its own problem and no other") {
  const test::Sandbox box;
  std::vector<std::shared_ptr<const Problem>> problems;
  for (const test::Named& options : std::vector<test::Named>{{},
                                                             {{"lxd", "6"}},
                                                             {{"lxd", "7"}},
                                                             {{"lxd", "6"}, {"quadrature", "gll"}},
                                                             {{"precision", "f32"}},
                                                             {{"basis", "gauss"}},
                                                             {{"element_list", "on"}}})
    problems.push_back(make_problem(4, test::settings_of(options).problem));
  for (const char* width : {"4", "8"}) {
    problems.push_back(make_problem(
        0, test::settings_of({{"operator", "cluster_sum"}, {"cluster", width}}).problem));
  }
  for (const auto& own : problems) {
    const std::string scope = scope_of_problem(own->name, name_of(own->precision), own->parameters);
    INFO(scope);
    for (const auto& other : problems)
      CHECK(pin_for(parse_pins(scope + ":1d"), *other).has_value() == (other == own));
  }
  CHECK(pin_at(4, "ax_helm/4:kstep; ax_helm/4/lxd=none:1d; ax_helm/4/lxd=6:pencil") == "1d");
  CHECK(pin_at(4, "ax_helm/4/dim=2:kstep; ax_helm/4/dim=3/assemble=none:1d") == "1d");
}

TEST_CASE("A malformed pin says what would be valid") {
  const auto refused = [](const char* text, const char* words) {
    test::check_fails(SEMTUNE_BAD_PIN, words, [&] { parse_pins(text); });
  };
  refused("kstp", "the families are convect, flat, pencil, kstep, 1d");
  refused("kstep,chunk=4", "its knobs are eb, pad, barrier");
  refused("kstep,eb=0", "must be 1 to 1024");
  refused("kstep,eb=4294967297", "must be 1 to 1024");
  refused("kstep,eb", "must be 1 to 1024");
  refused("kstep,barrier=1", "must be block or wave");
  refused("kstep,eb=1,eb=2", "eb is given twice");
  refused("ax_helm/25:kstep", "from 2 to 24");
  refused("ax_helm/4/6:kstep", "as in lxd=6");
  refused("ax_helm/4/lxq=6:kstep", "cannot name 'lxq'");
  refused("kstep;1d", "the same scope");
  refused(":kstep", "not an operator's name");
}

TEST_CASE("A pin that cannot run says why") {
  const auto refused = [](const char* arch, int lx, const char* text, const char* words,
                          const char* op = "ax_helm") {
    test::check_fails(SEMTUNE_BAD_PIN, words, [&] {
      seeded_strategies(
          {*make_problem(lx, {.op = op}), target_named(arch), {.pin = parse_pins(text).front()}},
          Effort::normal);
    });
  };
  refused("gfx90a", 6, "kstep,barrier=wave", "lx squared (36) to divide the wave size (64)");
  refused("gfx1030", 8, "kstep,barrier=wave", "the wave size (32)");
  refused("gfx90a", 8, "kstep,eb=17", "1088 threads");
  refused("gfx90a", 16, "pencil,cubes=0", "the limit is 65536");
  refused("gfx90a", 8, "pencil,packed=1", "needs f32");
  refused("gfx90a", 8, "kstep,occupancy=9", "from 0 to 8");
  refused("gfx908", 8, "matrix", "no matrix cores for f64");
  refused("gfx90a", 17, "matrix", "from 4 to 16");
  refused("gfx90a", 8, "pencil,cubes=3", "1 or an even number");
  refused("gfx90a", 7, "pencil,paired=1", "an even number of points");
  refused("sm_90", 8, "flat", "only operators without fluxes");
  refused("sm_90", 8, "flat,chunk=63", "at least 64", "opgrad");
  refused("gfx90a", 17, "flat", "the limit is 65536", "opgrad");
  refused("sm_90", 8, "simd", "only on the CPU");
  refused("x86-64-v3", 8, "kstep", "only on a GPU");
}

// Printed pins leave out the knobs that have these values, so none of them may ever change.
TEST_CASE("The knobs' defaults are those that they were released with") {
  const std::map<std::string, std::map<std::string, int>> released{
      {"pencil",
       {{"eb", 1},
        {"evenodd", 0},
        {"ahead", 0},
        {"prefetch", 0},
        {"pace", 0},
        {"relay", 0},
        {"wide", 0},
        {"evict", 0},
        {"packed", 0},
        {"occupancy", 0},
        {"address", 0}}},
      {"kstep",
       {{"eb", 1}, {"pad", 0}, {"barrier", 0}, {"packed", 0}, {"occupancy", 0}, {"address", 0}}},
      {"flat", {{"chunk", 256}, {"relay", 0}, {"occupancy", 0}, {"address", 0}}},
      {"1d", {{"chunk", 256}, {"occupancy", 0}, {"address", 0}}},
      {"matrix", {{"waves", 4}, {"tile", 0}, {"occupancy", 0}, {"address", 0}}},
      {"stream", {{"block", 256}, {"bytes", 16}}},
      {"reduce", {{"block", 256}, {"values", 8}, {"grid", 0}, {"combine", 0}, {"launches", 1}}},
      {"cluster", {{"block", 256}, {"values", 1}, {"combine", 0}}},
      {"simd", {{"width", 0}, {"evenodd", 0}, {"prefetch", 0}}}};
  for (const auto& [family, knobs] : released) {
    for (const auto& [knob, value] : knobs) CHECK(make_strategy(family)[knob] == value);
  }
}

}  // namespace semtune::core
