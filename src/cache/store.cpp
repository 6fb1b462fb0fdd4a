#include "cache/store.hpp"

#include <algorithm>
#include <utility>

#include "cache/binary_file.hpp"
#include "cache/differences.hpp"
#include "cache/files.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

fs::path binary_path(const Target& target, const std::string& name) {
  return fmt::format("{}/{}/bin/{}.bin", format_folder(),
                     folder_name(target.arch, target.wave_size), name);
}

fs::path binary_path(const Target& target, const Binary& binary) {
  return binary_path(target, binary_name(binary.source_hash, target.arch, binary.compiler));
}

fs::path fault_path(const Target& target, const std::string& name) {
  return binary_path(target, name).replace_extension(".wrong");
}

bool has_newer_format(const fs::path& file) {
  try {
    if (const auto text = read_if_present(file, max_entry_bytes)) parse_entry(*text);
  } catch (const std::exception& error) {
    return dynamic_cast<const NewerFormat*>(&error) != nullptr;
  }
  return false;
}

std::vector<fs::path> device_folders(const fs::path& root) {
  std::vector<fs::path> folders;
  for (int format = current_format; format > 0; --format) {
    std::ranges::move(children(root / format_folder(format)), std::back_inserter(folders));
  }
  return folders;
}

}  // namespace

std::vector<std::optional<Effort>> efforts_serving(std::optional<Effort> wanted) {
  if (!wanted) return {std::nullopt};
  std::vector<std::optional<Effort>> efforts{Effort::exhaustive, Effort::normal, Effort::quick};
  efforts.erase(std::ranges::find(efforts, wanted) + 1, efforts.end());
  return efforts;
}

Store::Store(const Settings& settings, Log log)
    : writable_(settings.cache_dir), is_off_(settings.cache_is_off), log_(std::move(log)) {
  if (!writable_.empty()) roots_.push_back(writable_);
  for (const fs::path& root : settings.cache_path) {
    if (std::ranges::find(roots_, root) == roots_.end()) roots_.push_back(root);
  }
}

std::optional<StoredEntry> Store::read(const fs::path& file) const {
  try {
    if (const auto text = read_if_present(file, max_entry_bytes)) {
      return StoredEntry{parse_entry(*text), file};
    }
  } catch (const std::exception& error) {
    if (is_entry_name(file.filename())) {
      log_.warn(fmt::format("ignoring {}: {}", file.string(), error.what()));
    }
  }
  return std::nullopt;
}

std::optional<StoredEntry> Store::find(const Key& key, std::optional<Effort> effort) const {
  for (const fs::path& root : roots_) {
    for (const std::optional<Effort> serving : efforts_serving(effort)) {
      for (const Key& wanted : equivalent_keys(key)) {
        auto stored = read(root / entry_path(wanted, serving));
        if (!stored || stored->entry.provisional) continue;
        if (stored->entry.format == current_format && stored->entry.key == wanted &&
            stored->entry.effort() == serving)
          return stored;
        log_.warn(fmt::format("ignoring {}: it is not what its name says", stored->file.string()));
      }
    }
  }
  return std::nullopt;
}

bool Store::write(const fs::path& relative, std::string_view bytes) const {
  if (writable_.empty()) {
    if (!is_off_)
      log_.warn("results will not be kept: set HOME, or name a cache in SEMTUNE_CACHE_DIR");
    return false;
  }
  try {
    write_whole(writable_ / relative, bytes);
    return true;
  } catch (const std::exception& error) {
    // The warning has only the system's reason, so that one cause is one warning however many files
    // it hits.
    const std::string_view message = error.what();
    log_.warn(fmt::format("cannot write to the cache {}, so results will not be kept:{}",
                          writable_.string(), message.substr(message.rfind(':') + 1)));
    return false;
  }
}

fs::path Store::save(const Entry& entry) const {
  const fs::path relative = entry_path(entry.key, entry.effort());
  if (!writable_.empty() && has_newer_format(writable_ / relative)) return {};
  return write(relative, entry_text(entry)) ? writable_ / relative : fs::path();
}

fs::path Store::save(const Entry& entry, const Binary& binary) const {
  const Target target = target_named(entry.key.arch);
  const fs::path file = save_binary(target, binary) ? save(entry) : fs::path();
  // A prune may have taken the binary while no entry named it yet.
  return !file.empty() && save_binary(target, binary) ? file : fs::path();
}

bool Store::holds(const fs::path& relative, std::string_view bytes) const try {
  if (writable_.empty() || read_if_present(writable_ / relative, max_binary_bytes) != bytes)
    return false;
  check_not_world_writable(writable_ / relative, {});
  return true;
} catch (const std::exception&) {
  return false;
}

std::optional<Binary> Store::find_binary(const Target& target, const std::string& name,
                                         const std::string& code_hash) const {
  const fs::path relative = binary_path(target, name);
  std::optional<Binary> first;
  for (const fs::path& root : roots_) {
    std::string subject = (root / relative).string();
    try {
      const auto bytes = read_if_present(root / relative, max_binary_bytes);
      if (!bytes) continue;
      Binary binary = parse_binary_named(*bytes, target.arch, name);
      subject = "binaries";  // one warning for a folder, not one for each file in it
      check_not_world_writable(root, relative);
      if (code_hash.empty() || hash_of(binary.code) == code_hash) return binary;
      if (!first) first = std::move(binary);
    } catch (const std::exception& error) {
      log_.warn(fmt::format("ignoring {}: {}", subject, error.what()));
    }
  }
  return first;
}

bool Store::save_binary(const Target& target, const Binary& binary) const {
  const fs::path relative = binary_path(target, binary);
  const std::string bytes = binary_bytes(binary);
  return holds(relative, bytes) || write(relative, bytes);
}

void Store::discard_binary(const Target& target, const Binary& binary) const {
  const fs::path relative = binary_path(target, binary);
  std::error_code ignored;
  if (holds(relative, binary_bytes(binary))) fs::remove(writable_ / relative, ignored);
}

bool Store::note_crash(const Target& target, const std::string& name) const {
  const fs::path relative = binary_path(target, name).replace_extension(".crash");
  if (holds(relative, "")) return true;
  write(relative, "");
  return false;
}

void Store::save_fault(const Target& target, const std::string& name,
                       const std::string& fault) const {
  write(fault_path(target, name), fault);
}

std::optional<std::string> Store::find_fault(const Target& target, const std::string& name) const {
  for (const fs::path& root : roots_) {
    const fs::path file = root / fault_path(target, name);
    if (std::error_code unknown; !fs::exists(file, unknown)) continue;
    try {
      return read_if_present(file, max_entry_bytes);
    } catch (const Error&) {
      return "it gave a wrong value";
    }
  }
  return std::nullopt;
}

std::vector<StoredEntry> Store::list(const std::string& prefix) const {
  std::vector<StoredEntry> entries;
  for (const fs::path& root : roots_) {
    for (const fs::path& folder : device_folders(root)) {
      for (const fs::path& file : children(folder)) {
        if (file.extension() != ".json" || !file.filename().string().starts_with(prefix)) continue;
        if (auto stored = read(file)) entries.push_back(std::move(*stored));
      }
    }
  }
  return entries;
}

Listing Store::listing_for(const Key& key) const {
  const auto read_entry = [&](const fs::path& file) -> std::optional<Entry> {
    std::optional<StoredEntry> stored = read(file);
    return stored ? std::optional(std::move(stored->entry)) : std::nullopt;
  };
  Listing all;
  for (const fs::path& root : roots_) {
    for (const fs::path& folder : device_folders(root))
      std::ranges::move(list_folder(folder, name_prefix(key), read_entry), std::back_inserter(all));
  }
  return all;
}

std::vector<StoredEntry> Store::list_for_problem(const Key& key) const {
  const auto is_for_problem = [&](const Key& other) {
    return other.kernels_hash == key.kernels_hash && other.parameters == key.parameters &&
           differences(other, with_search_of(other, key)).empty();
  };
  std::vector<StoredEntry> entries;
  for (const auto& listed : listing_for(key)) {
    if (listed->format != current_format || !is_for_problem(listed->key)) continue;
    std::optional<StoredEntry> stored = read(listed->file);
    if (stored && stored->entry.key == listed->key && !stored->entry.provisional)
      entries.push_back(std::move(*stored));
  }
  return entries;
}

std::string Store::explain_miss(const Key& key, std::optional<Effort> effort) const {
  if (roots_.empty()) return "there is no cache";
  if (const Listing listing = listing_for(key); !listing.empty())
    return "in the nearest entry " + join(differences_of_nearest(listing, key, effort), "; ");
  return fmt::format("{} has no entry for this operator, precision and lx",
                     join({roots_.begin(), roots_.end()}, " or "));
}

}  // namespace semtune::core
