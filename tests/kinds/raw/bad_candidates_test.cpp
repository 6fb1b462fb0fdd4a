#include "kinds/raw/kernels.hpp"

namespace semtune::test {
namespace {

// The example is a program with no supervisor, and takes any kernel with its arguments.
core::Finished run_blur_with(const Sandbox& box, const std::vector<int>& ways) {
  Json json = twice_description(ways);
  json["arguments"][1]["count"] = "n + 2";
  write_file(box.path("blur.json"), core::json_text(json));
  return core::run_process({"env", "-C", box.path(""),
                            fs::path(SEMTUNE_PROGRAM).replace_filename("example_blur"), "256"});
}

}  // namespace

TEST_ON_GPUS(
    "The offline job records each kind of bad candidate and goes on, and a pin of one is refused",
    bad_candidates_are_left_out, "") {
  box.set("SEMTUNE_BUDGET", "");
  const std::string file = saved(box, twice_description({0, 1, 2, 3, 4, 5, 6, 7, 8}));
  // A real driver can take over a second to report a fault.
  const std::string seconds = core::environment("HIP_ON_CPU_ARCH").empty() ? "5" : "1";
  const std::string hung = "it hung for over " + seconds + " s";
  const Json plan = rows_of({"tune", "--kernel", file, "--size", "n=256", "--hang-limit",
                             seconds + "s", "--t4", box.path("t4.json")})
                        .at(0);
  CHECK(plan["strategy"] == twice_with(0));

  struct Expected {
    int way;
    const char* outcome;
    const char* words;
    const char* invalidity;
  };
  std::map<std::string, Json> candidates = candidates_of(plan);
  const Json t4 = core::parse_json(read_file(box.path("t4.json")));
  std::map<int, Json> results;
  for (const Json& result : t4["results"]) results[result["configuration"]["way"]] = result;
  CHECK(results[0]["measurements"][0]["value"] == plan["time_us"].get<double>() / 1000);
  const Kernel kernel(file);
  for (const auto& [way, outcome, words, invalidity] : std::vector<Expected>{
           {1, "failed", "error", "compile"},
           {2, "wrong", "out[77] is", "correctness"},
           {3, "wrong", "it writes outside out", "correctness"},
           {4, "wrong", "it writes outside out", "correctness"},
           {5, "wrong", "out[192] is -nan, but should be", "correctness"},
           {6, "wrong", "it writes to in, which it should only read", "correctness"},
           {7, "failed", "it faulted the device", "runtime"},
           {8, "failed", hung.c_str(), "timeout"}}) {
    const Json& candidate = candidates[twice_with(way)];
    INFO(candidate);
    CHECK(candidate["outcome"] == outcome);
    CHECK(candidate["reason"].get<std::string>().find(words) != std::string::npos);
    CHECK(results[way]["invalidity"] == invalidity);
    // This process has no supervisor, so it lives only if it does not run them.
    const Options pinned = Options().strategy(twice_with(way));
    check_fails(way == 1  ? SEMTUNE_COMPILE_FAILED
                : way < 7 ? SEMTUNE_VERIFY_FAILED
                          : SEMTUNE_RUNTIME_ERROR,
                words, [&] { static_cast<void>(kernel.tune_or_load({1000}, pinned)); });
  }
}

TEST_CASE("A reference that hangs ends its problem, and a space with no right kernel is an error") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "");
  const auto errors_of = [&](const Json& json, const char* hang_limit = "none") {
    const core::Finished finished = run_semtune(
        {"tune", "--kernel", saved(box, json), "--size", "n=256", "--hang-limit", hang_limit});
    CHECK(finished.exit_status == 1);
    return finished.errors;
  };
  CHECK(errors_of(twice_description({8, 0}), "0.2s")
            .find("which is the reference, is at fault: it hung") != std::string::npos);
  Json json = twice_description({0, 9});
  json["code"] = json["code"].get<std::string>() +
                 "__global__ void plain(float* out, float* in, int n) { for (int i = 0; i < n; "
                 "++i) out[i] = in[i]; }";
  json["reference"] = {{"kernel", "plain"}, {"block", 1}, {"grid", 1}};
  CHECK(errors_of(json).find("no kernel for twice (n=256) passed verification") !=
        std::string::npos);
  CHECK(files_in(box.cache(), ".json").empty());
}

TEST_CASE("A program whose context a candidate has cost leaves it out in its next run") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "");
  // As on CUDA, this fault gives an error and does not end the process.
  box.set("HIP_ON_CPU_EDIT",
          "define way 9|if (way == 3|if (i % 2) __syncthreads(); else "
          "__builtin_amdgcn_wave_barrier(); if (way == 3");
  CHECK(run_blur_with(box, {0, 9}).errors.find("faulted the device, and later runs leave it out") !=
        std::string::npos);
  CHECK(run_blur_with(box, {0, 9}).output == fmt::format("out[9] is 18, from {}\n", twice_with(0)));
}

TEST_CASE("A program that a candidate has ended twice leaves it out in its next run") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "");
  const auto run = [&] { return run_blur_with(box, {0, 7}); };
  CHECK(run().exit_status != 0);
  CHECK(run().exit_status != 0);
  CHECK(run().output == fmt::format("out[9] is 18, from {}\n", twice_with(0)));
}

}  // namespace semtune::test
