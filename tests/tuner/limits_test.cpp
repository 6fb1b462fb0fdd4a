#include "support/quantities.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

Json tune_axpy(Named options = {}) {
  options.insert({{"operator", "axpy"}, {"effort", "quick"}});
  return json_of(tune_or_load(0, options_of(options)));
}

}  // namespace

TEST_CASE("Sizes and times read as users type them") {
  for (const char* text : {"512M", "512 mb", " 512MiB\r\n", "0.5G", "536870912", "524288k"})
    CHECK(core::parse_bytes(text) == 0x1p29);
  for (const char* text : {"90", "90s", "1.5 MIN", "1:30", "0:01:30", "90000ms"})
    CHECK(core::parse_seconds(text) == 90);
  for (const char* text :
       {"1-00:00:00", "1-0", "0-24:00", "0-23:59:60", "1d", "8.64e4", "8.64D+04"})
    CHECK(core::parse_seconds(text) == 86400);
  CHECK(core::parse_seconds("2-03:04") == ((2 * 24 + 3) * 60 + 4) * 60);
  for (const char* text : {"None", "off", "inf", "+Infinity", "UNLIMITED", "INFINITE"}) {
    CHECK(core::parse_seconds(text) == core::unlimited);
    CHECK(core::parse_bytes(text) == core::unlimited);
  }
  CHECK(core::parse_fraction("0.3") == 0.3);
  check_fails(SEMTUNE_BAD_ARGUMENT, "such as 20%", [] { core::parse_fraction("20"); });
  for (const char* text :
       {"", "-1", "5x", "1,5G", "-inf", "1-", "1-2-3", "nan", "1e999", "1::2", ":30", "1:2:3:4"}) {
    check_fails(SEMTUNE_BAD_ARGUMENT, "is not a size", [&] { core::parse_bytes(text); });
    check_fails(SEMTUNE_BAD_ARGUMENT, "is not a time", [&] { core::parse_seconds(text); });
  }
}

TEST_EVERYWHERE("memory_limit shrinks the tuning, or takes the default, and says so",
                memory_limit) {
  CHECK(tune_axpy({{"memory_limit", "100K"}})["source"] == "default");
  CHECK_THAT(box.messages().back(), CONTAINS("too little memory") && CONTAINS("untimed"));
  const Json shrunk = tune_axpy({{"memory_limit", "3M"}});
  CHECK(shrunk["source"] == "tuned");
  CHECK(shrunk["size_class"] == 17);
  CHECK_THAT(shrunk["entry"].get<std::string>(), CONTAINS("-s17-"));
  CHECK_THAT(box.messages().back(), CONTAINS("tuned on 2^17"));
  CHECK(tune_axpy({{"memory_limit", "100K"}})["size_class"] == 17);
}

TEST_CASE("A full GPU shrinks the tuning, or takes the default, and never fails it") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("HIP_ON_CPU_MEMORY", "0");
  const Json unverified = tune_axpy();
  CHECK(unverified["source"] == "default");
  CHECK(unverified["provisional"] == true);
  CHECK_THAT(core::join(box.messages()), CONTAINS("runs unverified"));
  CHECK(files_in(box.cache(), ".json").empty());
  box.set("HIP_ON_CPU_MEMORY", "6000000");
  CHECK(tune_axpy()["size_class"] == 17);
  // The process keeps that choice, though there would now be room for a larger class.
  box.set("HIP_ON_CPU_MEMORY", "");
  CHECK(tune_axpy()["size_class"] == 17);
}

TEST_CASE("With no time the default runs, and a search that is cut short is not stored") {
  Sandbox box;
  CHECK(tune_axpy({{"time_limit", "0"}})["source"] == "default");
  CHECK_THAT(box.messages().back(), CONTAINS("too little time"));

  // However fast the machine, these compilers outlast the limit.
  box.use_compiler_script("sleep 2");
  const core::Finished cut =
      core::run_process({"taskset", "-c", std::to_string(sched_getcpu()), SEMTUNE_PROGRAM, "tune",
                         "--lx", "2,3", "--elements", "1", "--time-limit", "3s"});
  CHECK(cut.exit_status == 1);
  CHECK_THAT(cut.errors, CONTAINS("time_limit leaves out") &&
                             CONTAINS("lx 2 was not tuned within the time limit") &&
                             CONTAINS("lx 3 was not tuned"));
  CHECK(files_in(box.cache(), ".json").size() == 1);
}

}  // namespace semtune::test
