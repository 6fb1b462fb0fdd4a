#include "cache/upkeep.hpp"

#include <algorithm>
#include <set>

#include "cache/binary_file.hpp"
#include "cache/entry.hpp"
#include "cache/files.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

bool is_binary(const fs::path& file) { return file.extension() == ".bin"; }

std::string bytes_in(const fs::path& file) {
  return read_if_present(file, is_binary(file) ? max_binary_bytes : max_entry_bytes).value_or("");
}

struct Inspection {
  CacheFile file;
  fs::path binary;  // that an entry names
};

Inspection inspect(const fs::path& root, const fs::path& relative) {
  Inspection result{{relative, Condition::unreadable}};
  Condition& so_far = result.file.condition;
  try {
    const std::string bytes = bytes_in(root / relative);
    so_far = Condition::damaged;
    if (is_binary(relative)) {
      const std::string folder = relative.parent_path().parent_path().filename();
      parse_binary_named(bytes, folder.substr(0, folder.rfind('-')), relative.stem());
      so_far = Condition::unsafe;
      check_not_world_writable(root, relative);
    } else {
      const Entry entry = parse_entry(bytes);
      if (entry_path(entry.key, entry.effort()) != relative)
        fail(SEMTUNE_BAD_ARGUMENT, "it is not what its name says");
      result.binary = relative.parent_path() / "bin" / (entry.binary + ".bin");
    }
    so_far = Condition::sound;
  } catch (const std::exception& error) {
    if (dynamic_cast<const NewerSchema*>(&error) != nullptr) so_far = Condition::newer;
    result.file.reason = error.what();
  }
  return result;
}

void add_leftovers(const fs::path& root, const fs::path& folder, std::vector<CacheFile>& files) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const fs::path& file : children(folder)) {
    std::error_code gone;
    const bool passing = file.extension() == ".tmp" || file.extension() == ".lock";
    if (passing && fs::last_write_time(file, gone) < long_ago && !gone) {
      files.push_back({file.lexically_relative(root), Condition::leftover});
    }
  }
}

// Binaries come first, so that a merge never leaves an entry ahead of its binary.
void add_folder(const fs::path& root, const fs::path& folder, std::vector<CacheFile>& files) {
  std::map<fs::path, CacheFile> binaries;
  for (const fs::path& file : children(folder / "bin")) {
    if (is_binary(file))
      binaries[file.lexically_relative(root)] = inspect(root, file.lexically_relative(root)).file;
  }
  std::vector<CacheFile> entries;
  std::set<fs::path> named;
  bool all_known = true;
  for (const fs::path& file : children(folder)) {
    if (file.extension() != ".json") continue;
    auto [entry, binary] = inspect(root, file.lexically_relative(root));
    if (entry.is_whole() && !binaries.contains(binary)) entry.condition = Condition::no_binary;
    all_known = all_known && (entry.is_whole() || entry.condition == Condition::damaged);
    named.insert(binary);
    entries.push_back(entry);
  }
  for (auto& [path, binary] : binaries) {
    if (all_known && binary.is_whole() && !named.contains(path))
      binary.condition = Condition::unused;
    files.push_back(binary);
  }
  files.insert(files.end(), entries.begin(), entries.end());
  add_leftovers(root, folder, files);
  add_leftovers(root, folder / "bin", files);
}

}  // namespace

std::vector<CacheFile> inspect_cache(const fs::path& root) {
  if (std::error_code error; (fs::directory_iterator(root, error), error)) {
    fail(SEMTUNE_RUNTIME_ERROR, "cannot read the cache {}: {}", root.string(), error.message());
  }
  std::vector<CacheFile> files;
  for (const fs::path& folder : children(root / fmt::format("v{}", schema_version)))
    add_folder(root, folder, files);
  add_leftovers(root, root / "locks", files);
  return files;
}

bool merge_file(const fs::path& from, const fs::path& to, const CacheFile& file) {
  // A file that is absent reads as empty, and so as damaged.
  if (inspect(to, file.relative).file.condition != Condition::damaged) return false;
  write_whole(to / file.relative, bytes_in(from / file.relative));
  return true;
}

}  // namespace semtune::core
