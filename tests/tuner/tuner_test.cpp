#include <future>
#include <set>

#include "support/element.hpp"

namespace semtune::test {
namespace {

// In a process of its own, so that nothing comes from memory.
Json tune(Words more = {}) {
  more.insert(more.begin(), {"tune", "--lx", "4"});
  if (std::ranges::find(more, "--elements") == more.end())
    more.insert(more.end(), {"--elements", "100"});
  return rows_of(more).at(0);
}

}  // namespace

TEST_EVERYWHERE("A problem is tuned, stored, loaded with no compiler, and applied", whole_flow) {
  box.set("SEMTUNE_EFFORT", "quick");
  const Json first = tune();
  CHECK(first["source"] == "tuned");
  CHECK(first["time_us"] > 0);
  const Json candidates = entry_of(first)["candidates"];
  const int ceilings = first["backend"] == "hip" ? 3 : 1;
  CHECK(first["compiled"] == candidates.size() + ceilings);
  for (const Json& candidate : candidates) {
    CHECK(candidate["samples"] > 0);
    CHECK((candidate["outcome"] == "winner") == (candidate["strategy"] == first["strategy"]));
  }

  for (const char* tool : {"SEMTUNE_CXX", "SEMTUNE_HIPRTC_LIBRARY", "SEMTUNE_NVRTC_LIBRARY"}) {
    box.set(tool, "/missing");
  }
  const Plan plan = tune_or_load(4, Options().elements(100));
  CHECK(json_of(plan)["source"] == "cache");
  CHECK(json_of(plan)["compiled"] == 0);
  CHECK(first["strategy"] == plan.strategy());
  const Element e = Element::curved(4);
  CHECK_THAT(dot(e.x, e.run(plan, {{"u", e.x}})[0]), WithinRel(e.volume(), 1e-13));

  fs::remove_all(box.cache());
  CHECK(tune_or_load(4, Options().elements(100)).strategy() == plan.strategy());
}

TEST_CASE("Threads that want the same problem share one tuning", "[threads]") {
  Sandbox box;
  box.set("SEMTUNE_EFFORT", "quick");
  constexpr int problems = 2;
  constexpr int callers = 3;
  std::array<std::vector<std::future<Json>>, problems> answers;
  for (int n = 0; n < problems * callers; ++n) {
    answers.at(n % problems).push_back(std::async(std::launch::async, [lx = 3 + n % problems] {
      const auto plan = [&] { return tune_or_load(lx, Options().elements(100)); };
      Json first = json_of(plan());
      // Plans come and go while other threads still tune.
      for (int turn = 0; turn < 20; ++turn) plan();
      return first;
    }));
  }
  for (auto& of_one_problem : answers) {
    std::set<std::string> strategies;
    int tunings = 0;
    for (auto& answer : of_one_problem) {
      const Json plan = answer.get();
      strategies.insert(plan["strategy"].get<std::string>());
      if (plan["source"] == "tuned") ++tunings;
    }
    CHECK(strategies.size() == 1);
    CHECK(tunings == 1);
  }
}

TEST_CASE("Every family is tuned, stored, loaded and applied through the HIP binding",
          "[unsanitized]") {
  Sandbox box;
  const std::string arch = GENERATE("gfx90a:sramecc+:xnack-", "gfx1030");
  NEEDS_STAND_IN(box, arch);
  box.set("SEMTUNE_EFFORT", "quick");
  const Element e = Element::curved(4);
  for (const char* pin :
       {"1d", "kstep,eb=8,barrier=wave", "pencil,eb=8,ahead=2", "matrix,waves=1"}) {
    if (arch == "gfx1030" && std::string(pin).starts_with("matrix")) continue;
    const Json tuned = tune({"--strategy", pin});
    CHECK(tuned["source"] == "tuned");
    CHECK_THAT(tuned["entry"].get<std::string>(),
               CONTAINS(arch == "gfx1030" ? "/v2/gfx1030-w32/" : "/v2/gfx90a-w64/"));
    const Plan plan = tune_or_load(4, Options().elements(100).strategy(pin).mode(Mode::load_only));
    CHECK(tuned["strategy"] == plan.strategy());
    CHECK_THAT(dot(e.x, e.run(plan, {{"u", e.x}})[0]), WithinRel(e.volume(), 1e-13));
  }
}

TEST_CASE("A plan whose blocks cut across elements is stored, loaded and applied") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Json tuned = tune({"--operator", "dudxyz", "--strategy", "flat,chunk=96,exact"});
  const Json entry = core::parse_json(read_file(tuned["entry"].get<std::string>()));
  CHECK(entry["schedule"]["launches"][0]["blocks"] == 64);
  const Plan plan =
      tune_or_load(4, Options().op("dudxyz").strategy("flat,chunk=96,exact").mode(Mode::load_only));
  const Element e = Element::curved(4);
  const Values slope = e.run(plan, {{"u", e.x},
                                    {"dr", e.arrays.at("drdx")},
                                    {"ds", e.arrays.at("dsdx")},
                                    {"dt", e.arrays.at("dtdx")}})[0];
  CHECK(largest(slope - 1.0) < 1e-13);
}

TEST_CASE("After compile on a login node, tune compiles nothing") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a:sramecc+:xnack-");
  box.set("SEMTUNE_EFFORT", "quick");
  box.set("HIP_ON_CPU_DEVICES", "0");
  CHECK(rows_of({"compile", "--arch", "gfx90a", "--lx", "4"}).size() == 6);
  box.set("HIP_ON_CPU_DEVICES", "1");
  const Json tuned = tune();
  CHECK(tuned["source"] == "tuned");
  CHECK(tuned["compiled"] == 0);
}

TEST_CASE("Pins and runs with tuning off never become winners") {
  const Sandbox box;
  const Json fallback = tune({"--mode", "no-tune"});
  CHECK(fallback["source"] == "default");
  CHECK_FALSE(fallback.contains("time_us"));
  const Json pinned = tune({"--strategy", "simd,width=1,exact"});
  CHECK(pinned["source"] == "pinned");
  CHECK_THAT(pinned["strategy"].get<std::string>(), CONTAINS("width=1"));
  CHECK(tune({"--strategy", "simd,width=1,exact"})["compiled"] == 0);
  CHECK(tune({"--mode", "no-tune"})["strategy"] == fallback["strategy"]);
  CHECK(tune({"--strategy", "simd,width=1,evenodd=0"})["source"] == "tuned");
  for (const Json& untimed : {fallback, pinned})
    CHECK(entry_of(untimed)["key"]["pin"] == untimed["strategy"]);

  const Json free = tune();
  CHECK(free["source"] == "tuned");
  const Json stored = entry_of(free);
  CHECK(tune({"--mode", "no-tune"})["source"] == "cache");
  CHECK(tune({"--strategy", free["strategy"]})["strategy"] == free["strategy"]);
  CHECK(tune({"--strategy", "simd,width=1,exact", "--mode", "retune"})["source"] == "pinned");
  CHECK(entry_of(free) == stored);
}

TEST_CASE("Modes, efforts and size classes decide what an entry serves") {
  const Sandbox box;
  const auto miss = [](const Named& options, const std::string& words) {
    check_fails(SEMTUNE_CACHE_MISS, words,
                [&] { tune_or_load(4, options_of(options).elements(100).mode(Mode::load_only)); });
  };
  miss({}, "has no entry for this operator, precision and lx");
  tune({"--effort", "quick"});
  miss({}, "effort is quick, not normal");
  CHECK(tune({"--effort", "quick", "--mode", "retune"})["source"] == "tuned");
  CHECK(tune()["source"] == "tuned");
  CHECK(tune({"--effort", "quick"})["effort"] == "normal");
  miss({{"basis", "gauss"}}, R"(basis is "gll", not "gauss")");
  miss({{"reproducible", "on"}}, "reproducible is false, not true");
  CHECK(tune({"--mode", "load-only", "--elements", "1000000"})["size_class"] == 15);
  CHECK(tune({"--elements", "2048"})["size_class"] == 17);
}

TEST_CASE("A missing or damaged binary is rebuilt without timing") {
  const Sandbox box;
  const Json first = tune({"--strategy", "simd,evenodd=0,prefetch=0,width=0"});
  const bool remove = GENERATE(true, false);
  for (const fs::path& file : files_in(box.cache(), ".bin")) {
    std::string bytes = read_file(file);
    ++bytes[bytes.size() / 2];
    write_file(file, bytes);
    if (remove) fs::remove(file);
  }
  const Json second = tune({"--strategy", "simd,evenodd=0,prefetch=0,width=0"});
  CHECK(second["source"] == "cache");
  CHECK(second["compiled"] == 1);
  CHECK(second["time_us"] == first["time_us"]);
}

TEST_CASE("A candidate that is wrong, or does not compile, loses with its reason kept") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const auto [edit, outcome, reason] = GENERATE(
      std::tuple("return;", "wrong", "not written"), std::tuple("nonsense;", "failed", "nonsense"),
      std::tuple("CRASH_THE_COMPILER;", "failed", "was ended by signal"));
  box.set("HIP_ON_CPU_EDIT",
          fmt::format("families/pencil.h|Coefficients coefficients[points_1d];|{} Coefficients "
                      "coefficients[points_1d];",
                      edit));
  // The first crash is put down to circumstances.
  if (std::string_view(edit).starts_with("CRASH"))
    tune_or_load(4, Options().effort(Effort::quick).elements(100));
  const Json tuned = tune({"--effort", "quick"});
  CHECK_THAT(tuned["strategy"].get<std::string>(), !CONTAINS("pencil"));
  const Json spoilt = entry_of(tuned)["candidates"].at(0);
  CHECK(spoilt["outcome"] == outcome);
  CHECK_THAT(spoilt["reason"].get<std::string>(), CONTAINS(reason));

  const semtune_status status =
      spoilt["outcome"] == "wrong" ? SEMTUNE_VERIFY_FAILED : SEMTUNE_COMPILE_FAILED;
  check_fails(status, reason, [] { tune_or_load(4, Options().strategy("pencil,exact")); });
}

TEST_CASE("A winner that is wrong only at the timed size does not win") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_EDIT",
          "families/1d.h|const Offset first|if (block_index() > 200) return; const Offset first");
  check_fails(SEMTUNE_VERIFY_FAILED, "element 201",
              [] { tune_or_load(4, Options().strategy("1d").elements(100)); });
  CHECK(files_in(box.cache(), ".json").empty());
}

}  // namespace semtune::test
