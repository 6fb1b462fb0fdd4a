#include <set>

#include "kinds/element/basis.hpp"
#include "kinds/pointwise/declaration.hpp"
#include "kinds/source.hpp"
#include "space/seed_file.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::core {
namespace {

std::set<std::string> families_of(const std::vector<Strategy>& strategies) {
  std::set<std::string> names;
  for (const Strategy& strategy : strategies) names.insert(strategy.family);
  return names;
}

std::vector<Strategy> seeded(int lx, const ProblemSpec& spec, const char* arch,
                             Effort effort = Effort::normal, const Restriction& restriction = {}) {
  return seeded_strategies({*make_problem(lx, spec), target_named(arch), restriction}, effort);
}

// Gives kstep's strategies for ax_helm at lx 4, with this file of seeds.
Words kstep_seeds(const std::string& file, const char* arch = "gfx90a",
                  Effort effort = Effort::normal) {
  const auto problem = make_problem(4, {});
  const_cast<Problem&>(*problem).own_files["seeds/kstep.txt"] = file;
  Words texts;
  for (const Strategy& strategy : seeded_strategies({*problem, target_named(arch)}, effort)) {
    if (strategy.family == "kstep") texts.push_back(to_text(strategy));
  }
  return texts;
}

}  // namespace

TEST_CASE("Every problem has the default, and at most 32 distinct candidates that print as pins") {
  const char* arch = GENERATE("gfx908", "gfx90a", "gfx1100", "sm_75", "sm_90", "x86-64-v3");
  const Precision precision = GENERATE(Precision::f64, Precision::f32);
  for (const int lx : {2, 3, 4, 7, 8, 12, 16, 17, 24}) {
    INFO(lx << " on " << arch);
    const std::vector<Strategy> strategies = seeded(lx, {.precision = precision}, arch);
    std::set<std::string> texts;
    for (const Strategy& strategy : strategies) {
      texts.insert(to_text(strategy));
      CHECK(parse_strategy(to_text(strategy)) == strategy);
    }
    CHECK(texts.size() == strategies.size());
    CHECK(texts.size() <= 32);
    CHECK(texts.contains(to_text(make_problem(lx, {})->default_strategy(target_named(arch)))));
  }
}

namespace {

// Gives the family and the line of each seed that runs for one of a sample of problems.
std::set<std::pair<std::string, int>> seeds_in_use() {
  std::set<std::pair<std::string, int>> used;
  const auto note_seeds = [&](int lx, const ProblemSpec& spec) {
    const auto problem = make_problem(lx, spec);
    for (const char* arch : {"gfx90a", "sm_90", "x86-64-v4"}) {
      const Space space(*problem, target_named(arch));
      for (const Family* family : space.families()) {
        for (const Seed& seed : space.seeds_of(*family, true)) {
          if (space.refuse(seed.strategy).empty()) used.emplace(family->name, seed.line);
        }
      }
    }
  };
  for (const char* op : {"opgrad", "mass", "fdm", "gather_scatter", "pack", "face_to_inside"})
    note_seeds(6, {.op = op});
  for (const char* op : {"dot", "axpy", "cluster_sum", "dot_many", "axpy_many"})
    note_seeds(0, {.op = op});
  note_seeds(12, {});
  const Declaration own{
      .name = "own",
      .outputs = {{.name = "w", .role = Role::write, .domain = Domain::node, .terms = Terms::flux}},
      .inputs = {{.name = "u", .domain = Domain::node, .terms = Terms::value_and_gradient}},
      .own = true,
      .source = "pointwise"};
  for (const Assembly part : {Assembly::none, Assembly::diagonal})
    note_seeds(3, {.own = {.op = std::make_shared<Declaration>(own)}, .assemble = part});
  Declaration coupled = own;
  for (ArraySpec* array : {&coupled.outputs.front(), &coupled.inputs.front()}) {
    array->layout = Layout::interleaved;
    array->length = 3;
  }
  note_seeds(
      3, {.own = {.op = std::make_shared<Declaration>(coupled)}, .assemble = Assembly::diagonal});
  for (const int stored : {6, 19}) {
    Declaration reading = own;
    reading.inputs.push_back({.name = "q", .layout = Layout::interleaved, .length = stored});
    for (const int lx : {2, 4})
      note_seeds(lx, {.own = {.op = std::make_shared<Declaration>(reading)}});
  }
  note_seeds(2, {});
  note_seeds(16, {.op = "ax_stress"});
  note_seeds(4, {.op = "advect", .lxd = 6});
  const Declaration fused{
      .name = "fused",
      .outputs = {{.name = "y", .role = Role::write}, ArraySpec::reduced("s", Terms::sum)},
      .is_vector = true};
  note_seeds(0, {.own = {.op = std::make_shared<Declaration>(fused)}});
  return used;
}

}  // namespace

TEST_CASE(
    "Every line of every file of seeds is read for some problem, and gives a strategy that runs") {
  const auto used = seeds_in_use();
  for (const auto& [path, file] : kernel_files()) {
    if (!path.starts_with("seeds/")) continue;
    const std::string family = family_named(std::filesystem::path(path).stem().string()).name;
    bool is_for_one_problem = false;
    std::string_view text = file;
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view line = next_line(text);
      if (line.starts_with('[')) is_for_one_problem = line.starts_with("[arch=");
      if (line.empty() || line.find_first_of("#[") == 0 || line.starts_with("with ") ||
          line.starts_with("most "))
        continue;
      INFO(path << ": " << line);
      CHECK((is_for_one_problem || used.contains({family, number})));
    }
  }
}

TEST_CASE("A file of seeds has conditions, common settings, choices, facts, aims and limits") {
  const std::string file = R"(with pad=even  # Every seed below has this.
    [hip points_1d>3]
    threads=64|128,address=index|offset
    [cuda|exhaustive]
    with pad=0
    block_waves=1,registers=128
    [arch=sm_75 beside_pencil]
    most 0)";
  CHECK(kstep_seeds(file) ==
        Words{"kstep,eb=4,pad=1,exact", "kstep,eb=4,pad=1,address=offset,exact",
              "kstep,eb=8,pad=1,exact", "kstep,eb=8,pad=1,address=offset,exact"});
  CHECK(kstep_seeds(file, "gfx90a", Effort::exhaustive).back() == "kstep,eb=4,occupancy=4,exact");
  CHECK(kstep_seeds(file, "sm_90") == Words{"kstep,eb=2,occupancy=16,exact"});
  CHECK(kstep_seeds(file, "sm_75").empty());
}

TEST_CASE("A slip in a file of seeds is an error that names its line") {
  const auto refused = [](const std::string& file, const std::string& words) {
    test::check_fails(SEMTUNE_INTERNAL_ERROR, "line 2 of the seeds of kstep: " + words,
                      [&] { kstep_seeds(file); });
  };
  refused("usual\nregister=128", "'register' is no knob and no aim");
  refused("[point_1d>3]\nusual", "'point_1d' is no number and no fact");
  refused("usual\npad=2", "pad is '2'");
}

TEST_CASE("Every effort tries every family that applies, and the others say why they do not") {
  const Effort effort = GENERATE(Effort::quick, Effort::normal, Effort::exhaustive);
  const auto on = [&](const char* arch, const char* op = "ax_helm") {
    return families_of(seeded(8, {.op = op}, arch, effort));
  };
  CHECK(on("sm_90", "opgrad") == std::set<std::string>{"1d", "flat", "kstep", "matrix", "pencil"});
  CHECK(on("gfx90a") == std::set<std::string>{"1d", "kstep", "matrix", "pencil"});
  CHECK(on("gfx1030") == std::set<std::string>{"1d", "kstep", "pencil"});
  CHECK(Space(*make_problem(8, {}), target_named("gfx1030")).refuse(make_strategy("matrix")) ==
        "the family matrix does not apply: the chip has no matrix cores for f64");
}

TEST_CASE("A pin fixes what it names, and leaves the rest to the search") {
  const auto strategies =
      seeded(8, {}, "gfx90a", Effort::normal, {.pin = parse_pins("kstep,eb=3").front()});
  CHECK(strategies.size() > 1);
  for (const Strategy& strategy : strategies) CHECK(to_text(strategy).starts_with("kstep,eb=3,"));
  // A family's limit holds only beside another.
  CHECK(seeded(8, {}, "sm_90", Effort::normal, {.pin = parse_pins("1d").front()}).size() > 1);
}

TEST_CASE("A pin of any family fixes a knob wherever it exists") {
  const auto strategies =
      seeded(8, {}, "gfx90a", Effort::normal, {.pin = parse_pins("any,eb=3").front()});
  CHECK(families_of(strategies).size() == 4);
  for (const Strategy& s : strategies) CHECK((!s.knobs.contains("eb") || s["eb"] == 3));
  CHECK(families_of(seeded(8, {.op = "opgrad"}, "gfx1030", Effort::normal,
                           {.pin = parse_pins("any,chunk=1").front()})) ==
        std::set<std::string>{"1d", "kstep", "pencil"});
  test::check_fails(SEMTUNE_BAD_PIN, "exact needs a family", [] { parse_pins("any,exact"); });
}

TEST_CASE("reproducible=on leaves out what rounds differently") {
  const auto strategies = seeded(8, {}, "gfx90a", Effort::exhaustive, {.reproducible = true});
  CHECK(families_of(strategies) == std::set<std::string>{"1d", "kstep", "pencil"});
  for (const Strategy& strategy : strategies) CHECK_THAT(to_text(strategy), !CONTAINS("evenodd"));
  test::check_fails(SEMTUNE_BAD_PIN, "reproducible=on", [&] {
    seeded(8, {}, "gfx90a", Effort::normal, {parse_pins("pencil,evenodd=1").front(), true});
  });
}

TEST_CASE("pencil is still tried on a matrix without the symmetry, but not with evenodd") {
  Basis basis = make_basis(PointRule::gll, 8);
  basis.derivative[3] += 1e-9;
  const std::vector<Strategy> strategies = seeded(8, {.own = {.basis = basis}}, "sm_90");
  CHECK(strategies.size() == seeded(8, {}, "sm_90").size());
  for (const Strategy& strategy : strategies) CHECK_THAT(to_text(strategy), !CONTAINS("evenodd"));
}

TEST_CASE("Where the default does not fit, the strategy that runs untimed is one that does") {
  const auto eleven = std::make_shared<Declaration>(Declaration{.name = "eleven"});
  for (int n = 0; n < 11; ++n) {
    eleven->outputs.push_back({.name = fmt::format("w{}", n),
                               .role = Role::write,
                               .domain = Domain::node,
                               .terms = Terms::flux});
    eleven->inputs.push_back({.name = fmt::format("u{}", n),
                              .domain = Domain::node,
                              .terms = Terms::value_and_gradient});
  }
  const auto problem = make_problem(16, {.own = {.op = eleven}});
  const Target target = target_named(GENERATE("gfx90a", "gfx1030", "sm_75"));
  REQUIRE_THAT(Space(*problem, target).refuse(problem->default_strategy(target)),
               CONTAINS("shared memory"));
  for (const char* pin : {"", "pencil", "any,address=index"}) {
    const Space space(*problem, target, {.pin = pin_for(parse_pins(pin), *problem)});
    CHECK(space.refuse(space.untimed_strategy()).empty());
  }
  test::check_fails(SEMTUNE_BAD_PIN, "shared memory", [&] {
    return Space(*problem, target, {.pin = parse_pins("kstep,exact").front()}).untimed_strategy();
  });
}

}  // namespace semtune::core
