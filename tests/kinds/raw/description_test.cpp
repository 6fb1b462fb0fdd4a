#include "cache/entry_json.hpp"
#include "kinds/raw/kernels.hpp"
#include "kinds/raw/problem.hpp"
#include "tuner/request.hpp"

namespace semtune::test {
namespace {

core::Request request_for_kernel(const std::string& description, const std::string& sizes,
                                 const std::string& pin = "none") {
  core::Settings settings = settings_of({{"sizes", sizes}, {"strategy", pin}});
  settings.problem.own.kernel =
      std::make_shared<const core::KernelDescription>(core::read_kernel(description));
  return {0, settings};
}

std::string key_of_kernel(const std::string& description, const std::string& sizes) {
  return core::json_text(core::key_json(
      request_for_kernel(description, sizes).key({.target = core::target_named("gfx90a")}, 1)));
}

}  // namespace

TEST_CASE("A description that is wrong is refused, with its file and its field") {
  const Sandbox box;
  struct Change {
    const char* place;
    const char* value;
    const char* words;
  };
  for (const auto& [place, value, words] : std::vector<Change>{
           {"/lanches", "1", "lanches: there is no such field"},
           {"/name", R"("a b")", "name: 'a b' is not a name"},
           {"/knobs/way", "[]", "knobs.way: it lists no value"},
           {"/knobs/way", "[1, 1]", "knobs.way[1]: 1 is listed twice"},
           {"/knobs/way", "[0.5]", "knobs.way[0]: it must be an integer"},
           {"/knobs/way", R"([1, "row"])", "knobs.way[1]: a knob has either numbers or words"},
           {"/knobs/N", "[1]", "knobs.N: the name 'N' is taken"},
           {"/knobs/shared", "[1]", "knobs.shared: a macro of that name would break"},
           {"/require", R"(["32 <= threads <= 64"])",
            "require[0]: in '32 <= threads <= 64', one comparison"},
           {"/launches/0/block", R"(["thread"])",
            "launches[0].block[0]: in 'thread', 'thread' is not known"},
           {"/launches/0/block", "[1, 1, 1, 1]",
            "launches[0].block: it has 4 items, and the limit is 3"},
           {"/launches/0/grid", "[1]", "launches[0].grid: give either"},
           {"/launches/0/per_block", "[1, 1]", "launches[0].per_block: it must have as many"},
           {"/launches/0/arguments", R"(["in", "outt"])",
            "launches[0].arguments[1]: it is not the name"},
           {"/launches/0/kernel", R"("twice\"); int x")",
            "launches[0].kernel: it must be a function's name"},
           {"/arguments/0/access", R"("read")", "arguments: no array has the access write"},
           {"/arguments/0/count", R"("n * threads")",
            "arguments[0].count: in 'n * threads', 'threads' is not known"},
           {"/arguments/0/type", R"("real")",
            "arguments[0].type: it is \"real\", but must be one of f32"},
           {"/arguments/0/tolerance", "1", "arguments[0].tolerance: it is a relative error"},
           {"/arguments/1/name", R"("out")", "arguments[1].name: an earlier argument"},
           {"/arguments/1/sample", R"("absent.bin")", "arguments[1].sample: cannot open"},
           {"/code", R"("#include \"absent.h\"")", "code: twice: twice includes absent.h"}}) {
    Json json = twice_description({0});
    json[Json::json_pointer(place)] = core::parse_json(value);
    const std::string file = saved(box, json);
    check_fails(SEMTUNE_BAD_ARGUMENT, fmt::format("{}: {}", file, words),
                [&] { const Kernel unused(file); });
  }

  Json vast = twice_description({0});
  for (int n = 0; n < 30; ++n) vast["knobs"][fmt::format("k{}", n)] = {0, 1};
  check_fails(SEMTUNE_BAD_ARGUMENT, "knobs: their values have 1.07e+09 combinations",
              [&] { const Kernel unused(saved(box, vast)); });

  const std::string file = saved(box, twice_description({0}));
  check_fails(SEMTUNE_BAD_ARGUMENT, "twice needs the size n",
              [&] { request_for_kernel(file, "none"); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "twice has no size 'N': it has n",
              [&] { request_for_kernel(file, "N=5"); });
  check_fails(SEMTUNE_BAD_PIN, "way is '3', but must be one of 0",
              [&] { request_for_kernel(file, "n=5", "twice,way=3"); });
  check_fails(SEMTUNE_NO_DEVICE, "cannot run on the CPU",
              [&] { static_cast<void>(Kernel(file).tune_or_load({5})); });
}

TEST_CASE("A description from Windows, with comments, has the key of a clean one") {
  const Sandbox box;
  const fs::path example = SOURCE_DIR "/examples/kernel";
  const auto from_windows = [](const std::string& text) {
    std::string utf16 = "\xff\xfe";
    for (const char letter : text)
      utf16 += letter == '\n' ? std::string("\r\0\n\0", 4) : std::string{letter, '\0'};
    return utf16;
  };
  std::string text = "// Mine.\n" + read_file(example / "blur.json") + "/* The end. */";
  text.replace(text.find("blur.hip"), 0, R"(my code\\)");
  fs::create_directory(box.path("my code"));
  write_file(box.path("blur.json"), from_windows(text));
  write_file(box.path("my code/blur.hip"), from_windows(read_file(example / "blur.hip")));
  CHECK(key_of_kernel(box.path("blur.json"), "n = 1e6") ==
        key_of_kernel(example / "blur.json", "n=1000000"));
}

TEST_CASE("Sizes share an entry if they are of one class and allow the same strategies") {
  const Sandbox box;
  Json json = twice_description({0});
  json["knobs"]["threads"] = {32, 64};
  json["require"] = {"n % threads == 0"};
  const std::string file = saved(box, json);
  CHECK(key_of_kernel(file, "n=1024") == key_of_kernel(file, "n=1088"));
  CHECK(key_of_kernel(file, "n=1024") != key_of_kernel(file, "n=1056"));
  CHECK(key_of_kernel(file, "n=1024") != key_of_kernel(file, "n=2048"));
}

TEST_CASE("Pins for kernels and for operators share one variable") {
  const Sandbox box;
  Json json = twice_description({0, 9});
  json["name"] = "Twice";
  json["knobs"]["LAYOUT"] = {"ROW", "Column"};
  const std::string file = saved(box, json);
  const std::string pins = "kstep,eb=2; twice,layout=column,WAY=9,exact; later:later,tile=2";
  CHECK(to_text(request_for_kernel(file, "n=5", pins).restriction.pin.value_or(core::Pin{})) ==
        "Twice,way=9,threads=64,LAYOUT=Column,exact");
  CHECK(to_text(core::Request(8, settings_of({{"strategy", pins}}))
                    .restriction.pin.value_or(core::Pin{})) == "kstep,eb=2");
  check_fails(SEMTUNE_BAD_PIN, "unknown family 'twise'",
              [&] { request_for_kernel(file, "n=5", "twise,way=9"); });
}

TEST_CASE("A sample of a large space obeys its rules, however few points they leave") {
  const Sandbox box;
  Json json = twice_description({0});
  for (int n = 0; n < 9; ++n) json["knobs"][fmt::format("k{}", n)] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  const auto sample = [&] {
    const core::Request request = request_for_kernel(saved(box, json), "n=5");
    return request.space(core::target_named("gfx90a"))
        .sample(request.problem.families->front(), 300);
  };
  json["require"] = {"k0 < k8"};
  const std::vector<core::Strategy> many = sample();
  CHECK(many.size() == 300);
  CHECK(std::ranges::all_of(many, [](const core::Strategy& one) { return one["k0"] < one["k8"]; }));
  for (int n = 0; n < 8; ++n) json["require"][n] = fmt::format("k{} == k{}", n, n + 1);
  CHECK(sample().size() == 9);
}

}  // namespace semtune::test
