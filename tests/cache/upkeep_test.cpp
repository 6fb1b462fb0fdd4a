#include "cache/entry.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

fs::path tune(const std::string& op, const fs::path& cache) {
  return rows_of({"tune", "--operator", op, "--elements", "1", "--cache-dir", cache})[0]["entry"]
      .get<std::string>();
}

std::map<std::string, int> conditions(const Words& arguments, int status) {
  const core::Finished finished = run_semtune(arguments);
  CHECK(finished.exit_status == status);
  std::map<std::string, int> counts;
  for (const Json& row : core::parse_json(finished.output)) ++counts[row["condition"]];
  return counts;
}

}  // namespace

TEST_CASE("check finds damage, and prune removes only what serves nobody") {
  const Sandbox box;
  const fs::path entry = tune("scal", box.cache());
  const fs::path folder = entry.parent_path();
  CHECK(conditions({"cache", "check", "--json"}, 0).empty());
  write_file(folder / "axpy-f64-lx0-s15-normal-0123456789abcdef.json", "{");
  write_file(folder / "notes.txt", "mine");
  const char* old_temporary = ".0000000000000000.tmp";
  const char* new_temporary = ".1111111111111111.tmp";
  for (const char* name : {old_temporary, new_temporary}) write_file(folder / name, "");
  fs::last_write_time(folder / old_temporary, fs::last_write_time(entry) - std::chrono::hours(2));
  using Counts = std::map<std::string, int>;
  CHECK(conditions({"cache", "check", "--json"}, 1) == Counts{{"damaged", 1}, {"leftover", 1}});

  write_file(folder / "later.json", R"({"schema": 3})");
  CHECK(conditions({"cache", "prune", "--dry-run", "--json"}, 0) ==
        Counts{{"damaged", 1}, {"leftover", 1}});
  fs::remove(folder / "later.json");
  CHECK(conditions({"cache", "prune", "--json"}, 0) ==
        Counts{{"damaged", 1}, {"leftover", 1}, {"unused", 2}});
  CHECK(fs::exists(folder / "notes.txt"));
  CHECK(fs::exists(folder / new_temporary));
  CHECK(rows_of({"tune", "--operator", "scal", "--elements", "1"})[0]["compiled"] == 0);
}

TEST_CASE("prune removes no file that semtune has not named, and nothing behind a link") {
  const Sandbox box;
  const fs::path folder = tune("scal", box.cache()).parent_path();
  const std::vector<fs::path> foreign{box.cache() / "v1/run3/params.json",
                                      box.cache() / "v1/run3/bin/0123456789abcdef.bin",
                                      box.cache() / "v1/run3/restart.tmp",
                                      box.cache() / "v2/run3/params.json",
                                      box.cache() / "locks/mine.lock",
                                      folder / "params.json",
                                      folder / ".restart.tmp",
                                      folder / "bin/field0.bin",
                                      box.path("elsewhere/bin/0123456789abcdef.bin")};
  for (const fs::path& file : foreign) {
    write_file(file, "mine");
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(48));
  }
  fs::create_directory_symlink(box.path("elsewhere"), box.cache() / "v2/gfx90a-w64");
  rows_of({"cache", "prune"});
  for (const fs::path& file : foreign) CHECK(fs::exists(file));
}

TEST_CASE(
    "An entry for an unknown chip is sound, and one for other kernels goes only with --stale") {
  const Sandbox box;
  const fs::path current = tune("scal", box.cache());
  const auto store_changed = [&](auto core::Key::* field, const std::string& value) {
    core::Entry entry = core::parse_entry(read_file(current));
    entry.key.*field = value;
    fs::path file = box.cache() / core::entry_path(entry.key, entry.effort());
    write_file(file, core::entry_text(entry));
    return file;
  };
  const fs::path unknown = store_changed(&core::Key::arch, "future9");
  const fs::path stale = store_changed(&core::Key::kernels_hash, "0123456789abcdef");
  rows_of({"cache", "check"});
  rows_of({"cache", "prune"});
  CHECK(fs::exists(stale));
  rows_of({"cache", "prune", "--stale"});
  CHECK(files_in(box.cache(), ".json") == std::vector{unknown, current});
}

TEST_CASE("merge copies what is lacking or damaged, and replaces nothing sound") {
  const Sandbox box;
  const fs::path kept = tune("scal", box.cache());
  const fs::path damaged = tune("axpy", box.cache());
  const std::string before = read_file(kept);
  write_file(damaged, "");
  for (const char* op : {"scal", "axpy", "xpay"}) tune(op, box.path("other"));
  CHECK(run_semtune({"cache", "merge", box.path("other"), box.path("absent")}).exit_status == 1);
  CHECK(read_file(damaged).empty());
  CHECK(conditions({"cache", "merge", box.path("other"), "--json"}, 0).empty());
  CHECK(read_file(kept) == before);
  for (const Json& row :
       rows_of({"tune", "--operator", "axpy,xpay", "--elements", "1", "--mode", "load-only"}))
    CHECK(row["compiled"] == 0);

  // Copying would make code that anyone could have changed look safe.
  fs::permissions(box.path("other"), fs::perms::others_write, fs::perm_options::add);
  CHECK(conditions({"cache", "merge", box.path("other"), "--json"}, 1).contains("unsafe"));
}

}  // namespace semtune::test
