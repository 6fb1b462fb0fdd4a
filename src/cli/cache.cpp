#include <iostream>

#include "cache/store.hpp"
#include "cache/upkeep.hpp"
#include "cli/commands.hpp"
#include "tuner/request.hpp"

namespace semtune::cli {
namespace {

using namespace core;
namespace fs = std::filesystem;

Json row_of(const fs::path& root, const CacheFile& file) {
  return {{"file", (root / file.relative).string()},
          {"condition", name_of(file.condition)},
          {"reason", file.reason.empty() ? Json() : Json(file.reason)}};
}

bool is_at_fault(const CacheFile& file) {
  return file.condition == Condition::damaged || file.condition == Condition::unsafe ||
         file.condition == Condition::unreadable;
}

fs::path writable_cache(const Flags& flags) {
  fs::path folder = common_settings(flags).cache_dir;
  if (folder.empty()) fail(SEMTUNE_BAD_ARGUMENT, "cache_dir is none, or HOME is not set");
  return folder;
}

// An entry is stale if this release has other kernels or candidates for its problem.
bool is_stale(const Entry& entry) {
  if (entry.format < current_format) return true;
  const Key& key = entry.key;
  // There is no telling for a user's own operator, or for an unknown chip.
  if (key.parameters.tables.contains(HashedTable::of_source)) return false;
  try {
    Settings settings = settings_behind(key);
    settings.strategy = key.pin;
    settings.reproducible = key.reproducible ? Switch::on : Switch::off;
    const Key current = Request(key.parameters.lx(), settings)
                            .key({.target = target_named(key.arch)}, key.size_class);
    return current.kernels_hash != key.kernels_hash || current.search_version != key.search_version;
  } catch (const Error&) {
    return false;
  }
}

void print(const Rows& rows, const std::string& summary, const Flags& flags) {
  print_rows(rows, {"condition", "file", "reason"}, flags.json);
  std::cerr << "semtune: " << summary << '\n';
}

}  // namespace

int run_cache_check(const Flags& flags) {
  const Settings settings = common_settings(flags);
  const Store store(settings, Log());
  Rows rows;
  std::size_t checked = 0;
  int faults = 0;
  for (const fs::path& root : store.roots()) {
    // Someone who only reads site caches has none of their own.
    if (root == settings.cache_dir && !settings.cache_path.empty() && !fs::exists(root)) continue;
    for (const CacheFile& file : inspect_cache(root)) {
      ++checked;
      faults += is_at_fault(file) ? 1 : 0;
      if (file.condition != Condition::sound && file.condition != Condition::unused)
        rows.push_back(row_of(root, file));
    }
  }
  print(rows, fmt::format("{} files checked, {} at fault", checked, faults), flags);
  return faults > 0 ? exit_failed : exit_done;
}

int run_cache_merge(const Flags& flags) {
  const fs::path target = writable_cache(flags);
  std::vector<std::vector<CacheFile>> sources;
  sources.reserve(flags.sources.size());
  for (const std::string& source : flags.sources) sources.push_back(inspect_cache(source));
  Rows left_out;
  int copied = 0;
  for (std::size_t n = 0; n < sources.size(); ++n) {
    for (const CacheFile& file : sources[n]) {
      if (file.is_whole()) {
        copied += merge_file(flags.sources[n], target, file) ? 1 : 0;
      } else if (file.condition != Condition::leftover) {
        left_out.push_back(row_of(flags.sources[n], file));
      }
    }
  }
  print(left_out,
        fmt::format("{} files copied to {}, {} left out", copied, target.string(), left_out.size()),
        flags);
  return left_out.empty() ? exit_done : exit_failed;
}

int run_cache_prune(const Flags& flags) {
  const fs::path root = writable_cache(flags);
  std::vector<CacheFile> files = files_to_prune(root, flags.stale ? is_stale : StaleTest());
  if (!flags.dry_run) files = prune_files(root, std::move(files));
  Rows rows;
  for (const CacheFile& file : files) rows.push_back(row_of(root, file));
  print(rows,
        fmt::format("{} files {}", rows.size(), flags.dry_run ? "would be removed" : "removed"),
        flags);
  return exit_done;
}

}  // namespace semtune::cli
