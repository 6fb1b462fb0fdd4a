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
  write_file(folder / "half.json", "{");
  write_file(folder / "notes.txt", "mine");
  for (const char* name : {".old.tmp", ".new.tmp"}) write_file(folder / name, "");
  fs::last_write_time(folder / ".old.tmp", fs::last_write_time(entry) - std::chrono::hours(2));
  using Counts = std::map<std::string, int>;
  CHECK(conditions({"cache", "check", "--json"}, 1) == Counts{{"damaged", 1}, {"leftover", 1}});

  write_file(folder / "later.json", R"({"schema": 2})");
  CHECK(conditions({"cache", "prune", "--dry-run", "--json"}, 0) ==
        Counts{{"damaged", 1}, {"leftover", 1}});
  fs::remove(folder / "later.json");
  CHECK(conditions({"cache", "prune", "--json"}, 0) ==
        Counts{{"damaged", 1}, {"leftover", 1}, {"unused", 2}});
  CHECK(fs::exists(folder / "notes.txt"));
  CHECK(fs::exists(folder / ".new.tmp"));
  CHECK(rows_of({"tune", "--operator", "scal", "--elements", "1"})[0]["compiled"] == 0);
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
