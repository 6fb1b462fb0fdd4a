#include "cache/listing.hpp"

#include <map>

#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

// Holds what is known of one folder.
struct KnownFolder {
  std::optional<fs::file_time_type> changed;  // unset if the names may be out of date
  std::map<std::string, std::shared_ptr<const ListedEntry>> files;  // null until they are read
};

// ProcessLock guards the result.
KnownFolder& known_folder(const fs::path& folder) {
  static auto& folders = *never_destroyed<std::map<std::string, KnownFolder>>();
  return folders[folder.string()];
}

void update_names(const fs::path& folder) {
  std::error_code missing;
  const fs::file_time_type changed = fs::last_write_time(folder, missing);
  if (const ProcessLock lock; known_folder(folder).changed == changed) return;
  KnownFolder now;
  // Some file systems keep whole seconds, so a second change soon after the first may not show.
  if (changed < fs::file_time_type::clock::now() - std::chrono::seconds(2)) now.changed = changed;
  for (fs::directory_iterator at(folder, missing), end; !missing && at != end;
       at.increment(missing)) {
    if (at->path().native().ends_with(".json")) now.files[at->path().filename()];
  }
  if (missing) now.changed.reset();
  const ProcessLock lock;
  KnownFolder& known = known_folder(folder);
  for (auto& [name, entry] : now.files) {
    if (const auto earlier = known.files.find(name); earlier != known.files.end())
      entry = earlier->second;
  }
  known = std::move(now);
}

}  // namespace

Listing list_folder(const fs::path& folder, const std::string& prefix, const EntryReader& read) {
  update_names(folder);
  Listing listing;
  Words unread;
  {
    const ProcessLock lock;
    const auto& files = known_folder(folder).files;
    for (auto at = files.lower_bound(prefix); at != files.end() && at->first.starts_with(prefix);
         ++at) {
      at->second ? listing.push_back(at->second) : unread.push_back(at->first);
    }
  }
  for (const std::string& name : unread) {
    const std::optional<Entry> entry = read(folder / name);
    if (!entry) continue;
    listing.push_back(std::make_shared<const ListedEntry>(
        ListedEntry{folder / name, entry->format, entry->key, entry->effort()}));
    const ProcessLock lock;
    known_folder(folder).files[name] = listing.back();
  }
  return listing;
}

}  // namespace semtune::core
