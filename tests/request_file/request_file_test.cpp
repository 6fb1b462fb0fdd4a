#include "request_file/request_file.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "cache/entry.hpp"
#include "support/sandbox.hpp"
#include "tuner/context.hpp"

namespace semtune::test {
namespace {

constexpr const char* hand_written = SOURCE_DIR "/benchmarks/requests";

// Asks for a plan that is not stored, which costs no compile.
void ask_for(int lx, Options options) {
  check_fails(SEMTUNE_CACHE_MISS, "is not stored",
              [&] { tune_or_load(lx, options.mode(Mode::load_only)); });
}

std::uint64_t problem_of(int lx, const Options& options) {
  semtune_request request{};
  REQUIRE(semtune_describe_request(lx, options.get(), &request) == SEMTUNE_SUCCESS);
  return request.problem;
}

std::uint64_t problem_in(const fs::path& path) {
  const core::RequestFile file = core::read_requests(path).at(0);
  const core::Request request(file.lx, file.options.resolve());
  return std::stoull(key_hash(request.key(core::open_device(core::Backend::cpu)->info(), 0)),
                     nullptr, 16);
}

int validate_requests(const std::vector<fs::path>& files, const std::string& schema = "request") {
  Words command{"/usr/bin/env", "PATH=/usr/bin", "jsonschema",
                fmt::format("{}/request_schema/{}-v1.schema.json", SOURCE_DIR, schema)};
  for (const fs::path& file : files) command.insert(command.end(), {"--instance", file});
  const core::Finished finished = core::run_process(command);
  UNSCOPED_INFO(finished.errors);
  return finished.exit_status;
}

Options with_own_operator_and_basis(const std::string& comment) {
  const Operator op =
      Operator(
          "mine",
          "// " + comment +
              "\nvoid pointwise(Node, Output& w, double& s, Field u, const real* k, double a) {}",
          SEMTUNE_ILL_CONDITIONED)
          .output("w", Terms::flux | Terms::in_place)
          .output("s", Terms::min)
          .field("u")
          .per_element("k", 3)
          .result("a")
          .range("w", 0.1, 1 / 3.0)
          .range("k", -1e-300, 2)
          .tolerance(1e-7);
  BasisData basis = basis_data(Basis::gauss, 3);
  basis.derivative[4] = -0.0;
  return Options()
      .op(op)
      .basis(basis)
      .precision(Precision::f32)
      .strategy("dot:reduce; mine:simd,width=2")
      .reproducible(true);
}

}  // namespace

TEST_CASE("A recorded request asks for the same problem, and satisfies the schema") {
  Sandbox box;
  const std::vector<std::pair<int, Options>> requests{
      {3, with_own_operator_and_basis("caf\xc3\xa9 \"quoted\"")},
      {3, with_own_operator_and_basis("caf\xe9 in Latin-1")},
      {7, Options()
              .op("opgrad")
              .basis(Basis::gauss)
              .effort(Effort::quick)
              .backend(Backend::cpu)
              .elements(5)},
      {0, Options().op("cluster_max").cluster(4)}};
  for (std::size_t n = 0; n < requests.size(); ++n) {
    const auto& [lx, options] = requests[n];
    const fs::path folder = box.path("recorded") / std::to_string(n);
    ask_for(lx, Options(options).record(folder));
    CHECK(problem_in(folder) == problem_of(lx, options));
  }
  std::vector<fs::path> files = files_in(box.path("recorded"), ".json");
  CHECK_FALSE(core::parse_json(read_file(files.front())).contains("backend"));
  std::ranges::copy(files_in(hand_written, ".json"), std::back_inserter(files));
  const int status = validate_requests(files);
  SKIP_UNLESS(status != 127, "jsonschema is not installed");
  CHECK(status == 0);
  write_file(box.path("bad.json"), R"({"lx": 25})");
  CHECK(validate_requests({box.path("bad.json")}) == 1);

  const fs::path of_kernel =
      files_in(SOURCE_DIR "/tests/request_file/fixtures/format-1-kernel", ".json").at(0);
  write_file(box.path("rows.json"),
             core::json_text(core::parse_json(read_file(of_kernel))["kernel"]));
  CHECK(validate_requests({of_kernel}) == 0);
  CHECK(validate_requests({box.path("rows.json"), SOURCE_DIR "/examples/kernel/blur.json"},
                          "kernel") == 0);
  CHECK(validate_requests({of_kernel}, "kernel") == 1);
}

TEST_CASE(
    "Each request that a release has recorded opens whole, since it is recorded again the same") {
  const Sandbox box;
  const fs::path fixtures = SOURCE_DIR "/tests/request_file/fixtures";
  auto files = files_in(fixtures / "format-1", ".json");
  std::ranges::copy(files_in(fixtures / "format-1-arrays", ".json"), std::back_inserter(files));
  std::ranges::copy(files_in(fixtures / "format-1-kernel", ".json"), std::back_inserter(files));
  REQUIRE(files.size() == 10);
  for (const fs::path& path : files) {
    INFO(path);
    core::RequestFile file = core::read_requests(path).at(0);
    const fs::path folder = box.path("again") / path.stem();
    file.options.set("record", folder.string());
    const core::Request request(file.lx, file.options.resolve());
    core::record_request(request, core::Context(request.settings).log);
    CHECK(read_file(files_in(folder, ".json").at(0)) == read_file(path));
  }
}

TEST_CASE("Many processes record into one folder, with one file for each problem and size class") {
  Sandbox box;
  box.set("SEMTUNE_RECORD", box.path("new/folder"));
  constexpr int ranks = 12;
  for (int rank = 0; rank < ranks; ++rank) {
    if (fork() != 0) continue;
    for (const int elements : {4000 + rank, 40 + rank}) {
      semtune_plan* plan = nullptr;
      for (int lx = 7; lx < 9; ++lx)
        semtune_tune_or_load(lx, Options().elements(elements).mode(Mode::load_only).get(), &plan);
    }
    _exit(0);
  }
  for (int rank = 0; rank < ranks; ++rank) wait(nullptr);
  CHECK(core::read_requests(box.path("new/folder")).size() == 4);
  CHECK(files_in(box.path("new/folder"), ".tmp").empty());
}

TEST_CASE("A folder that cannot take a request costs only a warning") {
  const Sandbox box;
  write_file(box.path("file"), "");
  ask_for(4, Options().record(box.path("file/requests")));
  REQUIRE(box.messages().size() == 1);
  CHECK_THAT(box.messages()[0], CONTAINS("is not recorded"));
  CHECK_THAT(box.messages()[0], CONTAINS("file/requests"));
}

TEST_CASE("A request and its source read the same when they were saved on Windows") {
  const Sandbox box;
  const bool utf16 = GENERATE(false, true);
  for (const std::string name : {"cg_update.json", "cg_update.h"}) {
    std::string saved = utf16 ? "\xff\xfe" : "\xef\xbb\xbf";
    for (const char c : read_file(fs::path(hand_written) / name)) {
      if (c == '\n') saved.append("\r", utf16 ? 2 : 1);
      saved.append({c, '\0'}, 0, utf16 ? 2 : 1);
    }
    write_file(box.path("saved") / (name.ends_with(".h") ? name : "CG.JSON"), saved);
  }
  write_file(box.path("saved/._CG.JSON"), "what macOS leaves");
  CHECK(problem_in(box.path("saved")) == problem_in(fs::path(hand_written) / "cg_update.json"));
}

TEST_CASE("A bad request is refused before any work, by its file and its field") {
  const Sandbox box;
  const auto with_operator = [](const std::string& fields) {
    return R"({"lx": 4, "operator": {)" + fields +
           R"(, "name": "a", "outputs": [{"name": "w", "terms": "direct"}]}})";
  };
  const auto [text, words] = GENERATE_COPY(table<std::string, std::string>(
      {{"{", "it is not JSON"},
       {"[]", "must be an object"},
       {"{}", "lx is 0"},
       {R"({"lx": 8.5})", "lx: it is 8.5"},
       {R"({"lx": 8, "effort": "quick", "lx": 4})", "lx: it is given twice"},
       {with_operator(R"("inputs": [{}, {"kind": "field", "kind": "uniform"}])"),
        "operator.inputs[1].kind: it is given twice"},
       {R"({"lx": 8, "element": 3})", "element: there is no such field"},
       {R"({"lx": 8, "elements": -3})", "elements: '-3'"},
       {R"({"lx": 8, "operator": "axhelm"})", "operator: unknown operator"},
       {R"({"lx": 8, "strategy": "pencl"})", "strategy: bad pin"},
       {R"({"format": 2, "new": 1})", "format: this release reads only"},
       {R"({"lx": 2, "basis": {"derivative": [1, 2, 3], "weights": [1, 1]}})",
        "basis.derivative: it is [1,2,3]"},
       {with_operator(R"("source": "")"), "operator.inputs: it is missing"},
       {with_operator(R"("source": "", "inputs": [{"name": "u", "kind": "feld"}])"),
        "operator.inputs[0].kind: it is"},
       {with_operator(R"("source_file": "../a.h")"),
        "operator.source_file: it must be the bare name"},
       {with_operator(R"("source_file": "absent.h")"), "operator.source_file: cannot"},
       {std::string(40, '['), "nests deeper"},
       {std::string(core::max_request_bytes + 1, ' '), "8388608"}}));
  write_file(box.path("requests/a.json"), R"({"lx": 2})");
  write_file(box.path("requests/b.json"), text);
  const core::Finished finished = run_semtune({"tune", "--requests", box.path("requests")});
  CHECK(finished.exit_status == 2);
  CHECK_THAT(finished.errors, CONTAINS("requests/b.json: "));
  CHECK_THAT(finished.errors, CONTAINS(words));
  CHECK_FALSE(fs::exists(box.cache()));
}

TEST_CASE("compile, verify and bench take requests, and a flag beats a file") {
  const Sandbox box;
  const auto rows = [](Words command) {
    command.insert(command.end(), {"--requests", hand_written, "--lx", "3", "--strategy",
                                   "simd,exact; reduce,exact"});
    return rows_of(command);
  };
  const Json compiled = rows({"compile", "--arch", "x86-64"});
  CHECK(compiled[0]["lx"] == 3);
  CHECK(compiled[1]["operator"] == "cg_update");
  CHECK(rows({"verify"})[1]["ok"] == true);
  CHECK(rows({"bench", "--points", "2700"})[1]["bytes"] == 8 * (6 * 2700 + 3));
  fs::create_directories(box.path("empty"));
  CHECK_THAT(run_semtune({"verify", "--requests", box.path("empty")}).errors,
             CONTAINS("has no .json file"));
}

}  // namespace semtune::test
