#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <semtune/semtune.hpp>

#include "support/catch.hpp"
#include "support/file.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "tuner/options.hpp"

namespace semtune::test {

namespace fs = std::filesystem;
using core::Json;
using core::Words;

// A test's own environment, cache and log, on the CPU until it says otherwise.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // An empty value unsets the variable.
  void set(const std::string& variable, const std::string& value);

  // These return false where there is no such thing.
  bool use_stand_in(const std::string& arch);
  bool use_gpu();

  // Uses one cache for all tests, for those that only compile with the vendors' compilers.
  void share_binaries();

  // Puts a script in the place of the CPU's compiler. It runs these shell commands before each
  // compile. They find the kernel in $source, which they may change, and the sandbox in $box.
  void use_compiler_script(const std::string& commands, const std::string& version = "1");

  [[nodiscard]] fs::path path(const std::string& name) const { return folder_.path() / name; }
  [[nodiscard]] fs::path cache() const { return path("cache"); }
  [[nodiscard]] const Words& messages() const { return messages_; }

 private:
  core::TemporaryFolder folder_;
  std::map<std::string, std::optional<std::string>> saved_;
  Words messages_;
};

using Named = std::map<std::string, std::string>;
Options options_of(const Named& values);
core::Settings settings_of(const Named& values);

Json json_of(const Plan& plan);
// Reads the entry that a plan's JSON, or a row of the command line, names.
Json entry_of(const Json& row);

core::Finished run_semtune(const Words& arguments);
// What the command prints with --json. It must succeed.
Json rows_of(Words arguments);

// Sorted, at any depth.
std::vector<fs::path> files_in(const fs::path& folder, const std::string& extension);
std::string read_file(const fs::path& file);
void write_file(const fs::path& file, const std::string& text);

// The work must throw the wrapper's or the core's error, with this status and these words.
void check_fails(semtune_status status, const std::string& words,
                 const std::function<void()>& work);

}  // namespace semtune::test

#define NEEDS_STAND_IN(box, arch) SKIP_UNLESS((box).use_stand_in(arch), "built without HIP")
#define NEEDS_GPU(box) SKIP_ON_THIS_HARDWARE_UNLESS((box).use_gpu(), "there is no GPU")

// Opens a test that runs on every back end. Its body has `box`.
#define TEST_EVERYWHERE(name, body) TAGGED_TEST_EVERYWHERE(name, body, "")
#define TAGGED_TEST_EVERYWHERE(name, body, tags) \
  static void body(Sandbox& box);                \
  TEST_CASE(name " (CPU)", tags) {               \
    Sandbox box;                                 \
    body(box);                                   \
  }                                              \
  TEST_ON_GPUS(name, body, tags)

// Opens one that compares with the CPU, and so would prove nothing there.
#define TEST_ON_GPUS(name, body, tags)                                            \
  static void body(Sandbox& box); /* NOLINT(readability-redundant-declaration) */ \
  TEST_CASE(name " (stand-in, wave 64)", tags) {                                  \
    Sandbox box;                                                                  \
    NEEDS_STAND_IN(box, "gfx90a");                                                \
    body(box);                                                                    \
  }                                                                               \
  TEST_CASE(name " (stand-in, wave 32)", "[unsanitized]") {                       \
    Sandbox box;                                                                  \
    NEEDS_STAND_IN(box, "gfx1030");                                               \
    body(box);                                                                    \
  }                                                                               \
  TEST_CASE(name " (GPU)", "[gpu]") {                                             \
    Sandbox box;                                                                  \
    NEEDS_GPU(box);                                                               \
    body(box);                                                                    \
  }                                                                               \
  static void body([[maybe_unused]] Sandbox& box)
