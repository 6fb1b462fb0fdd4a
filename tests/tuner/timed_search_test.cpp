#include "kinds/raw/kernels.hpp"
#include "report/search_plot.hpp"
#include "support/parallel.hpp"
#include "tuner/search_plan.hpp"

namespace semtune::test {
namespace {

// Its 24 strategies have two binaries, since the source has only `slow`.
Json space_of_blocks() {
  Json json = twice_description({0});
  json["knobs"] = {{"slow", {1, 0}}, {"threads", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}}};
  json["code"] = R"(
    __global__ void twice(float* out, float* in, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      for (int turn = 0; turn < (slow ? 10000 : 1) && i < n; ++turn) static_cast<volatile float*>(out)[i] = 2 * in[i];
    })";
  return json;
}

Words order_of_search(const Json& plan) {
  Words order;
  const Json entry = entry_of(plan);
  for (const Json& candidate : entry["candidates"]) order.push_back(candidate["strategy"]);
  return order;
}

}  // namespace

TEST_CASE("A search keeps to its budget, goes on when that grows, and guides one at another size") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "");
  const Kernel kernel(core::json_text(space_of_blocks()));
  const auto tune = [&](std::int64_t n, const std::string& budget) {
    return json_of(kernel.tune_or_load({n}, Options().set("budget", budget)));
  };
  const Words first = order_of_search(tune(100, "5"));
  CHECK(first.size() == 5);
  for (const char* budget : {"auto", "5", "2", "1ms"})
    CHECK(tune(100, budget)["source"] == "cache");
  const Json longer = tune(100, "12");
  Words more = order_of_search(longer);
  CHECK(more.size() == 12);
  more.resize(5);
  CHECK(more == first);
  CHECK(files_in(box.cache(), ".search").empty());

  // Any timer tells 10,000 stores from one.
  const std::string winner = longer["strategy"];
  CHECK(winner.starts_with("twice,slow=0,"));
  const core::Entry entry = core::parse_entry(read_file(longer["entry"].get<std::string>()));
  CHECK(std::ranges::any_of(entry.candidates,
                            [](const core::CandidateResult& one) { return one.samples == 1; }));
  CHECK(core::weights_of_knobs(entry).at("slow") > core::weights_of_knobs(entry).at("threads"));
  CHECK(run_semtune({"report"}).output.find("12 evaluations in") != std::string::npos);

  box.set("HIP_ON_CPU_ARCH", "gfx1030");
  CHECK(std::ranges::count(order_of_search(tune(300, "2")), winner) == 1);
  CHECK(order_of_search(tune(30, "1ms")).size() <= core::count_job_cores());
}

TEST_CASE("A budget in seconds stops a compile that would never end") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "1s");
  box.set("HIP_ON_CPU_EDIT", "define way 9|const int i|HANG_THE_COMPILER");
  const Json plan = json_of(Kernel(core::json_text(twice_description({0, 9}))).tune_or_load({100}));
  CHECK(order_of_search(plan) == Words{twice_with(0)});
  CHECK(entry_of(plan)["search"]["is_complete"] == false);
}

TEST_CASE("A search that is interrupted goes on where it was") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "10");
  const Kernel kernel(core::json_text(space_of_blocks()));
  const auto results_in_log = [](void* cache) {
    const std::vector<fs::path> logs = files_in(*static_cast<fs::path*>(cache), ".search");
    const Words lines = logs.empty() ? Words() : core::split(read_file(logs.front()), '\n');
    return std::ranges::count_if(lines,
                                 [](const std::string& line) {
                                   return line.find("\"step\"") != std::string::npos;
                                 }) >= 4
               ? 1
               : 0;
  };
  fs::path cache = box.cache();
  fs::create_directory(cache);
  check_fails(SEMTUNE_INTERRUPTED, "interrupted", [&] {
    static_cast<void>(kernel.tune_or_load({100}, Options().interrupt(results_in_log, &cache)));
  });
  const fs::path log = files_in(cache, ".search").at(0);
  write_file(log, read_file(log) + "\n{\"strategy\": \"cut sh");
  const Json plan = json_of(kernel.tune_or_load({100}, Options().log(LogLevel::info)));
  CHECK(std::ranges::count(box.messages(),
                           "twice (n=100): the search goes on after 4 evaluations") == 1);
  const Words order = order_of_search(plan);
  CHECK(std::set(order.begin(), order.end()).size() == 10);
}

TEST_CASE("If all the finalists are wrong at the timed size, the next best wins") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  // The work that it leaves out makes pencil the fastest by far.
  box.set("HIP_ON_CPU_EDIT",
          "families/pencil.h|  check_list(|  if (block_index() * elements_per_block > 200) return; "
          "check_list(");
  const Json plan = json_of(
      tune_or_load(4, options_of({{"elements", "2000"}, {"effort", "quick"}, {"budget", "1"}})));
  CHECK_FALSE(plan["strategy"].get<std::string>().starts_with("pencil"));
  CHECK(read_file(plan["entry"].get<std::string>()).find("\"wrong\"") != std::string::npos);
}

TEST_CASE(
    "The library's families learn at the exhaustive effort, and at the normal one without measured "
    "seeds") {
  Sandbox box;
  const auto learns = [](const char* arch, const Named& options) {
    return core::budget_to_learn({8, settings_of(options)}, core::target_named(arch)).has_value();
  };
  CHECK(learns("gfx90a", {}));
  CHECK(learns("sm_80", {}));
  CHECK(learns("sm_90", {{"effort", "exhaustive"}}));
  CHECK(learns("sm_90", {{"budget", "5s"}}));
  CHECK_FALSE(learns("sm_90", {}));
  CHECK_FALSE(learns("gfx90a", {{"effort", "quick"}}));
  CHECK_FALSE(learns("gfx90a", {{"budget", "0"}}));
  CHECK_FALSE(learns("x86-64-v3", {{"effort", "exhaustive"}}));

  NEEDS_STAND_IN(box, "gfx90a");
  const auto tune = [](const char* budget) {
    return order_of_search(json_of(tune_or_load(2, options_of({{"elements", "1"},
                                                               {"effort", "quick"},
                                                               {"budget", budget},
                                                               {"strategy", "any,occupancy=0"}}))));
  };
  const Words seeds = tune("0");
  const Words learnt = tune("3");
  CHECK(learnt.size() == seeds.size() + 3);
  for (const std::string& seed : seeds) CHECK(std::ranges::count(learnt, seed) == 1);
  for (const std::string& strategy : learnt) CHECK(strategy.find("occupancy") == std::string::npos);
}

}  // namespace semtune::test
