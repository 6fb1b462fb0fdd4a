#include <set>

#include "first_run/anonymous.hpp"
#include "first_run/culprits.hpp"
#include "first_run/spread.hpp"
#include "space/pin.hpp"
#include "support/host.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

// Holds what a first run has printed and written.
struct FirstRunResult {
  core::Finished finished;
  std::string text;
  Json report;
};

FirstRunResult first_run(const Sandbox& box, Words arguments) {
  arguments.insert(arguments.begin(), {"first-run", "--output", box.path("a folder/report.json"),
                                       "--effort", "quick", "--points", "4096"});
  core::Finished finished = run_semtune(arguments);
  INFO(finished.errors);
  const std::string text = read_file(box.path("a folder/report.json"));
  return {std::move(finished), text, core::parse_json(text)};
}

Words culprits_among(const std::vector<std::tuple<const char*, std::string, bool>>& results) {
  std::vector<core::Trial> trials;
  trials.reserve(results.size());
  for (const auto& [problem, pin, ok] : results)
    trials.push_back({problem, core::parse_strategy(pin + ",exact"), ok});
  return core::names_of(find_culprits(trials));
}

}  // namespace

TEST_CASE("The first run reaches every GPU family, and each mechanism that AMD's chips have") {
  const Sandbox box;
  const core::Target target = core::target_named("gfx942");
  std::set<std::string> reached;
  std::size_t kernels = 0;
  for (const auto& [lx, options] : core::problems_to_verify()) {
    for (const core::Strategy& strategy :
         covering_strategies(*make_problem(lx, options.resolve().problem), target)) {
      ++kernels;
      reached.insert(strategy.family);
      for (const std::string& mechanism : mechanisms_of(strategy))
        reached.insert(strategy.family + "," + mechanism);
    }
  }
  for (const core::Family* listed : core::families()) {
    const core::Family& family = *listed;
    INFO(family.name);
    if (family.can_run_on(target) && !family.is_wildcard() && family.name != "toy")
      CHECK(reached.contains(family.name));
  }
  for (const char* mechanism :
       {"pencil,paired=1", "pencil,cubes=1", "pencil,cubes>1", "pencil,packed=1", "pencil,once=1",
        "pencil,evict=1", "kstep,barrier=wave", "matrix,tile>1", "matrix,cubes=1",
        "reduce,combine=shared", "reduce,launches>1", "stream,once=1"}) {
    INFO(mechanism);
    CHECK(reached.contains(mechanism));
  }
  CHECK(kernels < 250);
}

TEST_CASE("The first run verifies and times, and its file names nobody") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_STRATEGY", "stream,exact");
  box.set("SEMTUNE_MODE", "load-only");
  write_file(box.path("a folder/report.json"), "an older file");
  const auto [finished, text, report] = first_run(box, {"--operator", "axpy"});
  CHECK(files_in(box.path("a folder"), ".json").size() == 1);
  CHECK(finished.exit_status == 0);
  CHECK_THAT(finished.output, CONTAINS("The first run passed"));
  CHECK_THAT(finished.errors, CONTAINS("axpy f64: compiling"));
  CHECK(report["passed"] == true);
  CHECK(report["device"]["arch"] == "gfx90a");
  CHECK(report["verified"].at(0)["kernels"].size() > 1);
  CHECK(report["timed"].at(0)["kernels"].size() > 1);
  CHECK(report["timed"].at(0)["fraction"] > 0);
  CHECK_THAT(text, !CONTAINS(box.path("").string()));
}

TEST_CASE("The first run names a family that is wrong, or that faults", "[unsanitized]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const std::string edit = GENERATE("if (block_index() == 0) return;", "__builtin_trap();",
                                    "static_assert(false, \"in /home/alice/x.h\");");
  box.set("HIP_ON_CPU_EDIT",
          "families/flat.h|const unsigned begin|" + edit + " const unsigned begin");
  const auto [finished, text, report] = first_run(box, {"--operator", "opgrad"});
  CHECK(finished.exit_status == 1);
  CHECK_THAT(finished.output, CONTAINS("Wrong: the family flat"));
  CHECK(report["culprits"].size() == 1);
  CHECK(report["unfinished"].empty());
  CHECK_THAT(text, !CONTAINS("alice"));
}

TEST_CASE("A first run that has no GPU, or no time, does not pass") {
  Sandbox box;
  const FirstRunResult late = first_run(box, {"--time-limit", "1ms"});
  CHECK(late.finished.exit_status == 1);
  CHECK_THAT(late.finished.output, CONTAINS("run again to go on"));
  CHECK(late.report["unfinished"].size() ==
        late.report["verified"].size() + late.report["timed"].size());

  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_DEVICES", "0");
  fs::remove_all(box.path("a folder"));
  const FirstRunResult without = first_run(box, {});
  CHECK(without.finished.exit_status == 1);
  CHECK_THAT(without.finished.output, CONTAINS("there is no hip device"));
  CHECK(without.report["passed"] == false);
}

TEST_CASE("Only a first run that passes replaces an older file") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const std::string older = R"({"passed": true})";
  write_file(box.path("a folder/report.json"), older);
  const FirstRunResult late = first_run(box, {"--operator", "axpy", "--time-limit", "1ms"});
  CHECK(late.text == older);
  CHECK_THAT(late.finished.output,
             CONTAINS("The report is " + box.path("a folder/report-2.json").string()));
  CHECK_THAT(read_file(box.path("a folder/report-2.json")), CONTAINS("run again to go on"));

  box.set("HIP_ON_CPU_DEVICES", "0");
  const FirstRunResult without = first_run(box, {"--operator", "axpy"});
  CHECK(without.text == older);
  CHECK_THAT(without.finished.output, !CONTAINS("The report is"));
  CHECK(files_in(box.path("a folder"), ".json").size() == 2);
}

TEST_CASE("The file of a first run has no part of a library's path") {
  SKIP_UNLESS(SEMTUNE_WITH_HIP != 0, "built without HIP");
  Sandbox box;
  box.set("SEMTUNE_HIP_LIBRARY", GENERATE("/a secret/secret: a secret", "a secret/libamdhip64.so",
                                          "secret.so", "/run-10:30/secret's\nsecret"));
  CHECK_THAT(first_run(box, {"--backend", "hip", "--operator", "axpy"}).text,
             CONTAINS("No such file") && !CONTAINS("secret"));
}

TEST_CASE("The whole first run passes", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  CHECK(first_run(box, {}).report["passed"] == true);
}

TEST_CASE("The culprit is the widest group of kernels that all failed") {
  CHECK(culprits_among({{"a", "kstep", true}}).empty());
  CHECK(culprits_among({{"a", "kstep", false}, {"b", "1d", false}}) == Words{"every kernel"});
  CHECK(culprits_among({{"a", "kstep", false}, {"b", "kstep,pad=1", false}, {"a", "1d", true}}) ==
        Words{"the family kstep"});
  CHECK(culprits_among(
            {{"a", "kstep", false}, {"a", "1d", false}, {"b", "kstep", true}, {"b", "1d", true}}) ==
        Words{"the problem a"});
  CHECK(culprits_among({{"a", "pencil,paired=1,once=1", false},
                        {"b", "pencil,paired=1", false},
                        {"a", "pencil,once=1", true},
                        {"b", "pencil", true}}) == Words{"pencil with paired=1"});
  CHECK(culprits_among({{"a", "pencil,once=1", false},
                        {"a", "kstep,once=1", false},
                        {"a", "pencil", true},
                        {"a", "kstep", true}}) == Words{"every family with once=1"});
  CHECK(culprits_among({{"a", "kstep,pad=1", false}, {"a", "kstep", true}}) ==
        Words{"kstep,eb=1,pad=1,exact on a"});
}

TEST_CASE("A message loses its paths, user and host") {
  Sandbox box;
  box.set("USER", "al");
  CHECK(core::anonymous("al failed to open '/users/Al Smith/x.h' on " + core::host_name()) ==
        "<user> failed to open '<path>' on <host>");
  CHECK(core::anonymous("element/shape.h:3: all 1 / 2 GB/s\n-I/scratch/p42/My Files\n") ==
        "element/shape.h:3: all 1 / 2 GB/s\n-I<path>\n");
  CHECK(core::anonymous("error: Project X/a: b/c d: Input/output error") ==
        "error: <path>: Input/output error");
  CHECK(core::anonymous("Project X/element/shape.h:3: here") == "<path>:3: here");
  CHECK(core::anonymous("cannot create /a/b: c: denied", "/a/b: c/d") ==
        "cannot create <path>: denied");
  box.set("SEMTUNE_CXX", "/opt/p42-g++");
  CHECK(core::anonymous("p42-g++ (GCC) 12.2") == "<path> (GCC) 12.2");
}

}  // namespace semtune::test
