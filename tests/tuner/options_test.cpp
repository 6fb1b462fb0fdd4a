#include "support/kernel_bench.hpp"

namespace semtune::test {

TEST_CASE("A value that is set beats the environment, which beats the default") {
  Sandbox box;
  CHECK(settings_of({}).effort == core::Effort::normal);
  box.set("SEMTUNE_EFFORT", " ");
  CHECK(settings_of({}).effort == core::Effort::normal);
  box.set("SEMTUNE_EFFORT", " Quick\r\n");
  CHECK(settings_of({}).effort == core::Effort::quick);
  CHECK(settings_of({{" EFFORT", "Exhaustive "}}).effort == core::Effort::exhaustive);
}

TEST_CASE("Options are built in one expression, and a copy is independent") {
  const Sandbox box;
  const auto dot = Options().op("dot").mode(Mode::no_tune);
  Options copy = dot;
  CHECK(json_of(tune_or_load(0, copy.op("scal")))["source"] == "default");
  CHECK(json_of(tune_or_load(0, dot))["operator"] == "dot");
}

TEST_CASE("A bad name or value lists what is valid") {
  Sandbox box;
  const auto refused = [](const Named& values, const std::string& words) {
    check_fails(SEMTUNE_BAD_ARGUMENT, words, [&] { settings_of(values); });
  };
  refused({{"efort", "quick"}}, "unknown option 'efort': the options are operator, precision");
  refused({{"mode", "fast"}}, "mode: 'fast' is not one of auto, load-only, retune, no-tune");
  refused({{"elements", "-1"}}, "'-1' is not a whole number");
  refused({{"elements", "12x"}}, "'12x' is not a whole number");
  refused({{"elements", "99999999999999999999"}}, "is not a whole number");
  refused({{"strategy", std::string(20000, 'k')}}, "longer than 16384 bytes");
  box.set("SEMTUNE_LOG", "loud");
  refused({}, "SEMTUNE_LOG: 'loud' is not one of");
}

TEST_CASE("The cache follows XDG, then the home folder") {
  Sandbox box;
  box.set("SEMTUNE_CACHE_DIR", "");
  box.set("HOME", "/home/someone");
  box.set("XDG_CACHE_HOME", "relative");
  CHECK(settings_of({}).cache_dir == "/home/someone/.cache/semtune");
  box.set("XDG_CACHE_HOME", "/scratch");
  CHECK(settings_of({}).cache_dir == "/scratch/semtune");
  CHECK(settings_of({{"cache_dir", "~/a b"}}).cache_dir == "/home/someone/a b");
  CHECK(settings_of({{"cache_dir", "None"}}).cache_dir.empty());
}

TEST_CASE("Off is no folder, and on names none") {
  Sandbox box;
  for (const char* off : {"off", "OFF", "False", "0", "no", "null", "disabled", "/dev/null"}) {
    box.set("SEMTUNE_RECORD", off);
    const core::Settings settings = settings_of({{"cache_dir", off}, {"cache_path", off}});
    CHECK(settings.record_dir.empty());
    CHECK((settings.cache_dir.empty() && settings.cache_is_off));
    CHECK(settings.cache_path.empty());
  }
  for (const char* option : {"record", "cache_dir", "cache_path"}) {
    for (const char* on : {"on", "True", "1"})
      check_fails(SEMTUNE_BAD_ARGUMENT, "names no folder", [&] { options_of({{option, on}}); });
  }
  CHECK(settings_of({{"record", "./off"}}).record_dir == fs::absolute("./off"));
}

TEST_CASE("Counts and switches read as programs print them") {
  const Sandbox box;
  const Named printed{{"elements", "1e9"},     {"lxd", "6.0"}, {"reproducible", "True"},
                      {"element_list", "yes"}, {"log", "0"},   {"strategy", "none"}};
  CHECK_NOTHROW(options_of(printed));
  const core::Settings settings = settings_of(printed);
  CHECK(settings.elements == 1000000000);
  CHECK(settings.problem.lxd == 6);
  CHECK(settings.problem.element_list == core::Switch::on);
  CHECK(settings.reproducible == core::Switch::on);
  CHECK(settings.log == core::LogLevel::off);
  CHECK(settings.strategy.empty());
  check_fails(SEMTUNE_BAD_ARGUMENT, "not a whole number",
              [] { settings_of({{"elements", "1.5"}}); });
}

TEST_CASE("The size class is the nearest in log2") {
  const auto problem = core::make_problem(8, {});
  const auto on_gpu = [&](auto n) { return problem->workload.size_class(n, core::Backend::hip); };
  CHECK(on_gpu(0) == 15);
  CHECK(on_gpu(127) == 15);
  CHECK(on_gpu(128) == 17);
  CHECK(on_gpu(4096) == 21);
  CHECK(on_gpu(13824) == 23);
  CHECK(on_gpu(std::nullopt) == 23);
  CHECK(problem->workload.size_class(1 << 30, core::Backend::cpu) == 21);
}

}  // namespace semtune::test
