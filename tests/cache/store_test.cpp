#include "cache/store.hpp"

#include <sys/stat.h>

#include "cache/binary_file.hpp"
#include "support/sandbox.hpp"

namespace semtune::core {
namespace {

using namespace test;

constexpr const char* fixture = SOURCE_DIR "/tests/cache/fixtures/format-2";

Entry some_entry() { return parse_entry(read_file(files_in(fixture, ".json").front())); }
Store store_of(const Named& options = {}) { return {settings_of(options), Log()}; }
bool finds(const Store& store, const Entry& entry) {
  return store.find(entry.key, entry.effort()).has_value();
}

}  // namespace

TEST_CASE("A cache of format 2 opens whole, and is left as it is") {
  const Sandbox box;
  fs::copy(fixture, box.cache(), fs::copy_options::recursive);
  const Store store = store_of();
  const std::vector<StoredEntry> entries = store.list();
  REQUIRE(entries.size() == files_in(fixture, ".json").size());
  REQUIRE(entries.size() >= 3);
  for (const auto& [entry, file] : entries) {
    CHECK(finds(store, entry));
    CHECK(store.find_binary(target_named(entry.key.arch), entry.binary));
    CHECK(entry_text(entry) == read_file(file));
    for (const CandidateResult& trial : entry.candidates)
      CHECK_NOTHROW(options_of({{"strategy", trial.strategy}}));
  }
  CHECK(box.messages().empty());
  rows_of({"tune", "--lx", "2", "--mode", "no-tune"});
  for (const auto& [entry, file] : entries) {
    CHECK(read_file(file) == read_file(fixture / fs::relative(file, box.cache())));
  }
}

TEST_CASE("Real entries satisfy the JSON Schema, and damaged ones do not") {
  const Sandbox box;
  const auto validate = [](const std::vector<fs::path>& files, int format = current_format) {
    Words command{"/usr/bin/env", "PATH=/usr/bin", "jsonschema",
                  fmt::format("{}/cache_schema/entry-v{}.schema.json", SOURCE_DIR, format)};
    for (const fs::path& file : files) command.insert(command.end(), {"--instance", file});
    const Finished finished = run_process(command);
    UNSCOPED_INFO(finished.errors);
    return finished.exit_status;
  };
  const int status = validate(files_in(fixture, ".json"));
  SKIP_UNLESS(status != 127, "jsonschema is not installed");
  CHECK(status == 0);
  CHECK(validate(files_in(SOURCE_DIR "/tests/cache/fixtures/format-1", ".json"), 1) == 0);
  const std::vector<fs::path> searched =
      files_in(SOURCE_DIR "/tests/cache/fixtures/format-2-search", ".json");
  CHECK(validate(searched, 2) == 0);
  CHECK(core::parse_json(core::entry_text(core::parse_entry(read_file(searched.at(0))))) ==
        core::parse_json(read_file(searched.at(0))));
  rows_of({"tune", "--lx", "2", "--mode", "no-tune"});
  rows_of({"tune", "--lx", "2", "--elements", "1"});
  REQUIRE(files_in(box.cache(), ".json").size() == 2);
  CHECK(validate(files_in(box.cache(), ".json")) == 0);

  Entry damaged = some_entry();
  damaged.key.parameters.integers["lx"] = 25;
  write_file(box.path("damaged.json"), entry_text(damaged));
  CHECK(validate({box.path("damaged.json")}) == 1);
}

TEST_CASE("A damaged entry is a miss with one warning") {
  const Sandbox box;
  const Entry entry = some_entry();
  const std::string whole = entry_text(entry);
  const auto with = [&](const char* pointer, const Json& value) {
    Json json = parse_json(whole);
    json[Json::json_pointer(pointer)] = value;
    return json.dump();
  };
  const Words damaged{"",
                      whole.substr(0, whole.size() / 2),
                      std::string(4096, '\0'),
                      "[]",
                      std::string(100000, '['),
                      whole + std::string(max_entry_bytes, ' '),
                      with("/schedule/threads", -1),
                      with("/schedule/threads", 1e30),
                      with("/key/parameters/integers/lx", 23),
                      with("/binary", "../../../etc/passwd"),
                      with("/candidates", 3),
                      with("/schema", 0)};
  write_file(store_of().save(entry), damaged.at(GENERATE(range(0, 12))));
  CHECK_FALSE(finds(store_of(), entry));
  CHECK_FALSE(finds(store_of(), entry));
  CHECK(box.messages().size() == 1);
  store_of().save(entry);
  CHECK(finds(store_of(), entry));
}

TEST_CASE("A file of a newer format is left alone") {
  const Sandbox box;
  const fs::path file = store_of().save(some_entry());
  write_file(file, R"({"schema": 3})");
  CHECK(store_of().save(some_entry()).empty());
  CHECK(read_file(file) == R"({"schema": 3})");
}

TEST_CASE("Entries of other devices and toolkits coexist, and a miss names the field") {
  const Sandbox box;
  const Entry entry = some_entry();
  store_of().save(entry);
  const auto check_other = [&](auto Key::* field, auto value, const std::string& name) {
    Entry other = entry;
    other.key.*field = value;
    CHECK_FALSE(finds(store_of(), other));
    CHECK_THAT(store_of().explain_miss(other.key, other.effort()), CONTAINS(name + " is "));
    store_of().save(other);
    CHECK(finds(store_of(), other));
    CHECK(finds(store_of(), entry));
  };
  check_other(&Key::device, "another", "device");
  check_other(&Key::target_id, "another", "target_id");
  check_other(&Key::compute_units, 7, "compute_units");
  check_other(&Key::runtime_version, 7, "runtime_version");
  check_other(&Key::kernels_hash, "0123456789abcdef", "kernels_hash");
  check_other(&Key::search_version, 7, "search_version");
}

TEST_CASE("A cache that cannot be written is one warning") {
  Sandbox box;
  write_file(box.cache(), "a file in the folder's place");
  for (const int lx : {2, 3}) {
    CHECK(json_of(tune_or_load(lx, semtune::Options().set("mode", "no-tune")))["entry"].is_null());
  }
  REQUIRE(box.messages().size() == 1);
  CHECK_THAT(box.messages()[0], CONTAINS("cannot write to the cache"));
}

TEST_CASE("The umask is respected, and no code is loaded from where anyone may write") {
  const Sandbox box;
  const Target target = target_named("gfx90a");
  const Binary binary{.code = "code", .source_hash = "source", .compiler = "compiler"};
  const std::string name = binary_name("source", "gfx90a", "compiler");
  const auto [mask, mode] = GENERATE(std::pair(0077U, 0600U), std::pair(0U, 0664U));
  const mode_t before = umask(mask);
  store_of().save_binary(target, binary);
  umask(before);
  const fs::path file = files_in(box.cache(), ".bin").at(0);
  CHECK(fs::status(file).permissions() == static_cast<fs::perms>(mode));
  for (const fs::path& open : {file, file.parent_path(), box.cache()}) {
    CHECK(store_of().find_binary(target, name));
    fs::permissions(open, fs::perms::others_write, fs::perm_options::add);
    CHECK_FALSE(store_of().find_binary(target, name));
    fs::permissions(open, fs::perms::others_write, fs::perm_options::remove);
  }
}

}  // namespace semtune::core
