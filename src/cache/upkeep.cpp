#include "cache/upkeep.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cache/binary_file.hpp"
#include "cache/files.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

bool is_named_by_hash(const fs::path& file, std::string_view extension) {
  return file.extension() == extension && is_hash(file.stem().string());
}

bool is_binary(const fs::path& file) { return is_named_by_hash(file, ".bin"); }

bool is_fault(const fs::path& file) { return is_named_by_hash(file, ".wrong"); }

bool is_temporary(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with('.') && is_named_by_hash(name.substr(1), ".tmp");
}

std::string bytes_in(const fs::path& file) {
  return read_if_present(file, is_binary(file) ? max_binary_bytes : max_entry_bytes).value_or("");
}

// Reads the format from the "v2" with which the path starts.
int format_of(const fs::path& relative) { return std::stoi(relative.begin()->string().substr(1)); }

// Says what a look at one file has found.
struct Inspection {
  CacheFile file;
  fs::path binary;  // that an entry names
};

Inspection inspect(const fs::path& root, const fs::path& relative, const StaleTest& is_stale = {}) {
  Inspection result{{relative, Condition::unreadable}};
  Condition& so_far = result.file.condition;
  try {
    const std::string bytes = bytes_in(root / relative);
    so_far = Condition::damaged;
    if (is_fault(relative)) {
      // Whatever it holds, it rules its kernel out.
      if (!fs::exists(root / relative)) fail(SEMTUNE_BAD_ARGUMENT, "it is missing");
    } else if (is_binary(relative)) {
      const std::string folder = relative.parent_path().parent_path().filename();
      parse_binary_named(bytes, folder.substr(0, folder.rfind('-')), relative.stem());
      so_far = Condition::unsafe;
      check_not_world_writable(root, relative);
    } else {
      const Entry entry = parse_entry(bytes, format_of(relative));
      if (entry_path(entry.key, entry.effort(), entry.format) != relative)
        fail(SEMTUNE_BAD_ARGUMENT, "it is not what its name says");
      if (is_stale && is_stale(entry)) return {{relative, Condition::stale}};
      result.binary = relative.parent_path() / "bin" / (entry.binary + ".bin");
    }
    so_far = Condition::sound;
  } catch (const std::exception& error) {
    if (dynamic_cast<const NewerFormat*>(&error) != nullptr) so_far = Condition::newer;
    result.file.reason = error.what();
  }
  return result;
}

// `extension` is that of the folder's own short-lived files, besides the temporary ones.
void add_leftovers(const fs::path& root, const fs::path& folder, const std::string& extension,
                   std::vector<CacheFile>& files) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const fs::path& file : children(folder)) {
    std::error_code gone;
    const bool short_lived = is_temporary(file) || is_named_by_hash(file, extension);
    if (short_lived && fs::is_regular_file(file, gone) &&
        fs::last_write_time(file, gone) < long_ago && !gone) {
      files.push_back({file.lexically_relative(root), Condition::leftover});
    }
  }
}

// Binaries come first, so that a merge never leaves an entry ahead of its binary.
void add_folder(const fs::path& root, const fs::path& folder, const StaleTest& is_stale,
                std::vector<CacheFile>& files) {
  std::map<fs::path, CacheFile> binaries;
  for (const fs::path& file : children(folder / "bin")) {
    if (is_fault(file)) files.push_back(inspect(root, file.lexically_relative(root)).file);
    if (is_binary(file))
      binaries[file.lexically_relative(root)] = inspect(root, file.lexically_relative(root)).file;
  }
  std::vector<CacheFile> entries;
  std::set<fs::path> named;
  bool all_known = true;
  for (const fs::path& file : children(folder)) {
    if (file.extension() != ".json") continue;
    auto [entry, binary] = inspect(root, file.lexically_relative(root), is_stale);
    // A later release may name its entries in another way, and there is no telling what they need.
    if (entry.condition == Condition::newer) all_known = false;
    if (!is_entry_name(file.filename())) continue;
    if (entry.condition == Condition::unreadable) all_known = false;
    if (entry.is_whole() && !binaries.contains(binary)) entry.condition = Condition::no_binary;
    named.insert(binary);
    entries.push_back(entry);
  }
  for (auto& [path, binary] : binaries) {
    if (all_known && binary.is_whole() && !named.contains(path))
      binary.condition = Condition::unused;
    files.push_back(binary);
  }
  files.insert(files.end(), entries.begin(), entries.end());
  add_leftovers(root, folder, ".search", files);
  add_leftovers(root, folder / "bin", ".crash", files);
}

bool is_behind_link(const fs::path& root, const fs::path& relative) {
  fs::path path = root;
  return std::ranges::any_of(relative,
                             [&](const fs::path& part) { return fs::is_symlink(path /= part); });
}

}  // namespace

std::vector<CacheFile> inspect_cache(const fs::path& root, const StaleTest& is_stale) {
  if (std::error_code error; (fs::directory_iterator(root, error), error)) {
    fail(SEMTUNE_RUNTIME_ERROR, "cannot read the cache {}: {}", root.string(), error.message());
  }
  std::vector<CacheFile> files;
  for (int format = 1; format <= current_format; ++format) {
    for (const fs::path& folder : children(root / format_folder(format))) {
      if (arch_of_folder(folder.filename())) add_folder(root, folder, is_stale, files);
    }
  }
  add_leftovers(root, root / "locks", ".lock", files);
  return files;
}

std::vector<CacheFile> files_to_prune(const fs::path& root, const StaleTest& is_stale) {
  std::vector<CacheFile> files = inspect_cache(root, is_stale);
  std::erase_if(files, [&](const CacheFile& file) {
    const bool useless =
        file.condition >= Condition::unused && file.condition <= Condition::damaged;
    return !useless || is_behind_link(root, file.relative);
  });
  return files;
}

// A tuning writes its entry and then makes sure of its binary. This sets the binaries aside and
// then looks at the entries again, so one of the two always sees the other's work.
std::vector<CacheFile> prune_files(const fs::path& root, std::vector<CacheFile> files) {
  std::map<fs::path, fs::path> set_aside;
  for (const CacheFile& file : files) {
    const fs::path path = root / file.relative;
    std::error_code not_moved;
    if (file.condition == Condition::unused) {
      const fs::path temporary = temporary_beside(path);
      fs::rename(path, temporary, not_moved);
      if (!not_moved) set_aside[file.relative] = temporary;
    }
    if (!set_aside.contains(file.relative)) fs::remove(path);
  }
  if (set_aside.empty()) return files;
  for (const CacheFile& entry : inspect_cache(root)) {
    if (entry.condition != Condition::no_binary) continue;
    const auto needed = set_aside.extract(inspect(root, entry.relative).binary);
    if (!needed) continue;
    fs::rename(needed.mapped(), root / needed.key());
    std::erase_if(files, [&](const CacheFile& file) { return file.relative == needed.key(); });
  }
  for (const auto& [relative, temporary] : set_aside) fs::remove(temporary);
  return files;
}

bool merge_file(const fs::path& from, const fs::path& to, const CacheFile& file) {
  // A file that is absent reads as empty, and so as damaged.
  if (inspect(to, file.relative).file.condition != Condition::damaged) return false;
  write_whole(to / file.relative, bytes_in(from / file.relative));
  return true;
}

}  // namespace semtune::core
