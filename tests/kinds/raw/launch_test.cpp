#include <numeric>

#include "kinds/raw/kernels.hpp"
#include "support/graph.hpp"
#include "support/real_hiprtc.hpp"

namespace semtune::test {
namespace {

constexpr const char* rows_file = SOURCE_DIR "/tests/kinds/raw/rows.json";

struct MoreOfRows {
  double shift;
};

int twice_on_host(const int64_t* sizes, void* const* arguments, const size_t* bytes, void* factor) {
  for (int64_t i = 0; i < sizes[0]; ++i)
    static_cast<float*>(arguments[0])[i] =
        *static_cast<float*>(factor) * static_cast<float*>(arguments[1])[i];
  return bytes[0] == sizes[0] * sizeof(float) ? 0 : 1;
}

void check_twice(const KernelPlan& plan, std::int64_t n) {
  const Array<float> in(plan, n, 1.5F);
  Array<float> out(plan, n);
  plan.launch({n}, {out, in});
  CHECK(out.to_host() == std::vector<float>(n, 3));
}

}  // namespace

TEST_ON_GPUS("A kernel with every part of a description is tuned, and runs at other sizes",
             every_part_runs, "") {
  box.set("SEMTUNE_BUDGET", "4");
  const KernelPlan plan = Kernel(rows_file).tune_or_load({40, 36});
  CHECK(json_of(plan)["reference"] == "default");
  for (const auto& [strategy, candidate] : candidates_of(json_of(plan)))
    CHECK(candidate["samples"] > 0);

  Array<float> y(plan, 21, 1.0F);
  Array<double> sums(plan, 3);
  std::vector<std::int16_t> ramp(21);
  std::iota(ramp.begin(), ramp.end(), 0);
  const Array<std::int16_t> x(plan, ramp);
  const Array<float> w(plan, {1.0F, 2.0F});
  plan.launch({7, 3}, {y, sums, x, w, 2.0, MoreOfRows{10}});
  CHECK(y.to_host()[20] == 1 + 6 * 20 + 10);
  CHECK(sums.to_host() == std::vector<double>{77 + 6 * 21, 77 + 6 * 70, 77 + 6 * 119});

  const auto refuses = [&](const std::string& words, std::initializer_list<std::int64_t> sizes,
                           std::initializer_list<KernelArgument> arguments) {
    check_fails(SEMTUNE_BAD_ARGUMENT, words, [&] { plan.launch(sizes, arguments); });
  };
  const MoreOfRows more{10};
  refuses("rows has 2 sizes (width, height), but was given 1", {7}, {y, sums, x, w, 2, more});
  refuses("those with a value are not passed", {7, 3}, {y, sums, x, w, 2, more, 7, 3});
  refuses("takes 6 arguments", {7, 3}, {y, sums});
  refuses("the array y has 21 values, but needs 24 (width * height)", {8, 3},
          {y, sums, x, w, 2, more});
  refuses("pass the sizes if they are not", {}, {y, sums, x, w, 2, more});
  refuses("argument 0 does not suit the type f32*", {7, 3}, {sums, y, x, w, 2, more});
  refuses("the argument more has 4 bytes, but needs 8", {7, 3},
          {y, sums, x, w, 2, std::array<float, 1>{}});
  refuses("a size is negative", {-7, -3}, {y, sums, x, w, 2, more});
  refuses("the argument width would be 3000000000", {3000000000, 0}, {y, sums, x, w, 2, more});
  check_fails(SEMTUNE_BAD_ARGUMENT, "run by semtune_launch", [&] { plan.apply(1, {y}, {w}); });
  CHECK(y.to_host()[20] == 131);

  replay_as_graph(plan, 2,
                  [&](void* stream) { plan.launch({7, 3}, {y, sums, x, w, 0, more}, stream); });
  CHECK(y.to_host()[20] == 151);
}

TEST_ON_GPUS("A stored kernel loads and launches with no compiler, and is exported",
             stored_kernel_runs, "") {
  box.set("SEMTUNE_BUDGET", "");
  Json json = twice_description({0});
  json["knobs"]["threads"] = {32, 64};
  json["require"] = {"n >= threads"};
  const std::string file = saved(box, json);
  const Json tuned = rows_of({"tune", "--kernel", file, "--size", "n=1000"}).at(0);
  box.set("SEMTUNE_HIPRTC_LIBRARY", box.path("absent.so"));
  box.set("SEMTUNE_NVRTC_LIBRARY", box.path("absent.so"));
  const Kernel kernel(file);
  check_fails(SEMTUNE_COMPILE_FAILED, "absent.so",
              [&] { static_cast<void>(kernel.tune_or_load({5000})); });
  const KernelPlan plan = kernel.tune_or_load({900});
  CHECK(plan.strategy() == tuned["strategy"].get<std::string>());
  check_twice(plan, 333);
  check_fails(SEMTUNE_BAD_ARGUMENT, "cannot run with n=20, since it requires 'n >= threads'",
              [&] { check_twice(plan, 20); });
  CHECK(kernel.tune_or_load({5000}, Options().mode(Mode::load_only)).strategy() == plan.strategy());
  check_twice(KernelPlan(import_plan(plan.exported(), kernel.options({9000}))), 65);
  check_fails(SEMTUNE_BAD_PIN, "it requires 'n >= threads'",
              [&] { import_plan(plan.exported(), kernel.options({20})); });
  // So ranks of any sizes can share one decision.
  const auto problem_of = [](const Options& options) {
    semtune_request request{};
    REQUIRE(semtune_describe_request(0, options.get(), &request) == SEMTUNE_SUCCESS);
    return request.problem;
  };
  CHECK(problem_of(kernel.options({40})) == problem_of(kernel.options({9000})));
  CHECK(problem_of(kernel.options({40})) !=
        problem_of(Kernel(core::json_text(twice_description({0}))).options({40})));
}

TEST_CASE("The example of a kernel is recorded, tuned offline, and then only loads") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const auto run_example = [&](const core::Variables& variables) {
    return core::run_process({"env", "-C", fs::path(SOURCE_DIR) / "examples/kernel",
                              fs::path(SEMTUNE_PROGRAM).replace_filename("example_blur"), "2000"},
                             {}, variables);
  };
  const core::Finished missed =
      run_example({{"SEMTUNE_MODE", "load-only"}, {"SEMTUNE_RECORD", box.path("requests")}});
  CHECK(missed.errors.find("is not stored") != std::string::npos);
  const Json tuned = rows_of({"tune", "--requests", box.path("requests"), "--budget", "9"}).at(0);
  // The source's own two #defines must have given way.
  CHECK(candidates_of(tuned).size() == 9);
  for (const auto& [strategy, candidate] : candidates_of(tuned))
    CHECK(candidate["outcome"] != "wrong");
  CHECK(run_example({{"SEMTUNE_MODE", "load-only"}})
            .output.starts_with("out[9] is 10, from blur,threads="));
  for (const char* command : {"bench", "verify"})
    CHECK_FALSE(rows_of({command, "--requests", box.path("requests"), "--strategy",
                         "blur,threads=64,tile=2"})
                    .empty());
}

TEST_CASE("A reference on the host judges a kernel, and again when it is loaded") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "");
  float factor = 2;
  Kernel kernel(core::json_text(twice_description({2, 0})));
  kernel.reference(twice_on_host, &factor);
  const KernelPlan plan = kernel.tune_or_load({256});
  CHECK(plan.strategy() == twice_with(0));
  CHECK(json_of(plan)["reference"] == "host");
  factor = 3;
  check_fails(SEMTUNE_VERIFY_FAILED, "but should be",
              [&] { static_cast<void>(kernel.tune_or_load({256})); });
  // That was the reference's fault, and is not held against the kernel.
  factor = 2;
  CHECK(kernel.tune_or_load({256}).strategy() == twice_with(0));
}

TEST_CASE("A kernel is verified on a sample, and a reference that proves nothing is refused") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "");
  Json json = twice_description({0});
  const auto with_body = [&](const std::string& body) {
    json["code"] = fmt::format(
        "__global__ void twice(float* out, float* in, int n) {{ const int i = blockIdx.x * 64 + "
        "threadIdx.x; {}; }}",
        body);
    return Kernel(core::json_text(json));
  };
  const auto fails = [&](semtune_status status, const std::string& words, const Kernel& kernel) {
    check_fails(status, words, [&] { static_cast<void>(kernel.tune_or_load({128})); });
  };
  fails(SEMTUNE_BAD_ARGUMENT, "leaves no value in out", with_body("if (i < n) out[i] += in[i]"));
  fails(SEMTUNE_VERIFY_FAILED, "n=127, which is checked too", with_body("out[i] = 1"));
  fails(SEMTUNE_BAD_ARGUMENT, "gives NaN in out[127]", with_body("if (i < n) out[i] = in[i + 1]"));
  Kernel root = with_body("if (i < n) out[i] = sqrtf(in[i])");
  fails(SEMTUNE_BAD_ARGUMENT, "gives NaN in out", root);
  root.sample("in", std::vector<float>(100, 4));
  fails(SEMTUNE_BAD_ARGUMENT, "the sample of in has 100 values, but these sizes call for 128",
        root);
  root.sample("in", std::vector<float>(128, 4));
  CHECK(root.tune_or_load({128}, Options().record(box.path("requests"))).strategy() ==
        twice_with(0));
  CHECK(rows_of({"tune", "--requests", box.path("requests"), "--mode", "retune"}).at(0)["source"] ==
        "tuned");
}

TEST_CASE("A kernel that there is no memory to verify is refused") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_MEMORY", "500000");
  check_fails(SEMTUNE_NO_MEMORY, "no room for a copy of its arrays", [] {
    static_cast<void>(Kernel(core::json_text(twice_description({0}))).tune_or_load({256}));
  });
}

TEST_CASE("With reproducible=on, only kernels with the default's bits are kept") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("SEMTUNE_BUDGET", "");
  const Kernel kernel(core::json_text(twice_description({0, 9})));
  CHECK(candidates_of(json_of(kernel.tune_or_load(
            {256}, Options().reproducible(true))))[twice_with(9)]["outcome"] == "wrong");
  CHECK(candidates_of(json_of(kernel.tune_or_load({256})))[twice_with(9)]["samples"] > 0);
}

TEST_CASE(
    "The vendors' compilers name a kernel's entries, and hold its parameters to the description",
    "[thorough]") {
  Sandbox box;
  const std::string arch = GENERATE("gfx90a", "gfx942", "sm_90");
  SKIP_UNLESS(arch == "sm_90" ? SEMTUNE_WITH_CUDA != 0 : use_compiler_for(box, arch),
              "there is no such compiler");
  box.set("SEMTUNE_CACHE_DIR", box.cache());
  const Words compile{"compile",
                      "--arch",
                      arch,
                      "--size",
                      "width=64,height=64",
                      "--strategy",
                      "rows,TX=32,staged=1,exact",
                      "--kernel"};
  const auto run = [&](const std::string& file) {
    Words command = compile;
    command.push_back(file);
    return run_semtune(command);
  };
  REQUIRE(run(rows_file).exit_status == 0);
  CHECK(read_file(files_in(box.cache(), ".bin").at(0))
            .find(R"("entries":["_ZN4mine6updateILi32ELb1EEEvPfPKsf4Moreix","add_rows","w"])") !=
        std::string::npos);

  Json json = core::parse_json_with_comments(read_file(rows_file));
  json["source"] = fs::path(rows_file).replace_extension(".hip");
  json["arguments"][0]["type"] = "f64";
  json["launches"][1]["arguments"] = {"sums", "x", "width"};
  const std::string errors = run(saved(box, json)).errors;
  CHECK(errors.find("does not have the type of y, which is an array of f64") != std::string::npos);
  CHECK(errors.find("the description passes 3 arguments to add_rows") != std::string::npos);
}

}  // namespace semtune::test
