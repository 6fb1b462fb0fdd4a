#include "jit/compiler.hpp"

#include <set>

#include "runtime/vendor_libraries.hpp"
#include "support/ahead_of_time.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

void check_every_family_builds(const std::string& arch, const std::string& precision,
                               const std::set<std::string>& families) {
  std::set<std::string> built;
  if (AheadOfTime(arch, 8, {{"operator", "opgrad"}}).build(core::make_strategy("flat")).ok())
    built.insert("flat");
  const Json rows =
      rows_of({"compile", "--arch", arch, "--effort", "quick", "--precision", precision});
  for (const Json& row : rows) {
    built.insert(core::split(row["strategy"].get<std::string>(), ',').front());
    CHECK(row["registers"] > 0);
    CHECK(row["wave_size"] == (arch == "gfx90a" ? 64 : 32));
  }
  CHECK(built == families);
}

}  // namespace

TEST_CASE("The real hipRTC builds every family", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_HIP, "built without HIP");
  Sandbox box;
  box.share_binaries();
  check_every_family_builds("gfx90a", "f64", {"1d", "flat", "kstep", "matrix", "pencil"});
  check_every_family_builds("gfx1030", "f32", {"1d", "flat", "kstep", "pencil"});
}

TEST_CASE("NVRTC builds every family", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_CUDA, "built without CUDA");
  Sandbox box;
  box.share_binaries();
  check_every_family_builds("sm_90", "all", {"1d", "flat", "kstep", "matrix", "pencil"});
}

TEST_CASE("pencil's handover adds to the relay, and does nothing without it", "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_CUDA, "built without CUDA");
  const Sandbox box;
  AheadOfTime problem("sm_90", 2, {});
  const auto changes_the_code = [&](int relay) {
    const auto built = [&](int handover) {
      return problem.build(
          core::make_strategy("pencil", {{"relay", relay}, {"handover", handover}}));
    };
    return !is_same_kernel(built(0), built(1));
  };
  CHECK(changes_the_code(1));
  CHECK_FALSE(changes_the_code(0));
}

TEST_CASE("An NVRTC that is named by its path takes the builtins that lie beside it",
          "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_CUDA, "built without CUDA");
  Sandbox box;
  const fs::path installed = core::find_nvrtc(0).path();
  for (const auto& file : fs::directory_iterator(installed.parent_path())) {
    const std::string name = file.path().filename();
    if (name.starts_with("libnvrtc")) fs::create_symlink(file.path(), box.path(name));
  }
  box.set("SEMTUNE_NVRTC_LIBRARY", box.path(installed.filename()));
  // The system's own copy may be on the loader's path too, so only its log tells them apart.
  box.set("LD_DEBUG", "libs");
  box.set("LD_DEBUG_OUTPUT", box.path("loader/log"));
  fs::create_directory(box.path("loader"));
  rows_of({"compile", "--arch", "sm_90", "--operator", "scal", "--strategy", "stream,exact"});
  std::string log;
  for (const auto& file : fs::directory_iterator(box.path("loader"))) log += read_file(file);
  CHECK(log.find("calling init: " + box.path("libnvrtc-builtins").string()) != std::string::npos);
}

TEST_CASE("A target that the real hipRTC does not know is an error, and the caller lives",
          "[unsanitized]") {
  SKIP_UNLESS(SEMTUNE_WITH_HIP, "built without HIP");
  check_fails(SEMTUNE_BAD_ARGUMENT, "unknown target 'gfx9ff'",
              [] { core::Compiler({.target = core::target_named("gfx9ff")}); });
}

TEST_CASE("A crash of the compiler is an error, and the caller lives") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const core::Compiler compiler({.target = core::target_named("gfx90a")});
  check_fails(SEMTUNE_COMPILE_FAILED, "was ended by signal",
              [&] { static_cast<void>(compiler.compile("CRASH_THE_COMPILER")); });
}

TEST_CASE("No usable compiler is an error that names it") {
  Sandbox box;
  box.set("SEMTUNE_CXX", GENERATE("no-such-compiler", "false"));
  check_fails(SEMTUNE_COMPILE_FAILED, "no usable C++ compiler", [] { tune_or_load(4); });
  CHECK_FALSE(fs::exists(box.cache()));
}

TEST_CASE("Compiling leaves nothing in TMPDIR, and survives one that is missing") {
  Sandbox box;
  fs::create_directory(box.path("a b"));
  box.set("TMPDIR", box.path(GENERATE("a b", "missing")));
  CHECK(tune_or_load(2, Options().mode(Mode::no_tune)).backend() == "cpu");
  CHECK(fs::is_empty(box.path("a b")));
}

}  // namespace semtune::test
