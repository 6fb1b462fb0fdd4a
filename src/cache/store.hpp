#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cache/listing.hpp"
#include "model/settings.hpp"
#include "support/log.hpp"

namespace semtune::core {

// Holds an entry, and the file that it was read from.
struct StoredEntry {
  Entry entry;
  std::filesystem::path file;
};

// The efforts that serve a request, the highest first.
std::vector<std::optional<Effort>> efforts_serving(std::optional<Effort> wanted);

// Reads and writes the caches on disk. Nothing here throws: a file that cannot be read is a miss,
// one that cannot be written is not kept, and either gets a warning.
class Store {
 public:
  Store(const Settings& settings, Log log);

  // Returns, from the first cache that has one, the entry of the highest effort that is at least
  // the one asked for. Without an effort, it looks for the entry of a strategy that was not timed.
  [[nodiscard]] std::optional<StoredEntry> find(const Key& key, std::optional<Effort> effort) const;

  // These return the entry's file, or an empty path if it was not written.
  std::filesystem::path save(const Entry& entry) const;
  std::filesystem::path save(const Entry& entry, const Binary& binary) const;

  // Where several caches have one of that name, a binary with `code_hash` comes first.
  [[nodiscard]] std::optional<Binary> find_binary(const Target& target, const std::string& name,
                                                  const std::string& code_hash = {}) const;
  // Returns whether the writable cache has it now.
  bool save_binary(const Target& target, const Binary& binary) const;
  // Removes it from the writable cache, if that has these very bytes.
  void discard_binary(const Target& target, const Binary& binary) const;

  // Notes that the compiler crashed on the binary of that name. Returns whether it had before.
  [[nodiscard]] bool note_crash(const Target& target, const std::string& name) const;

  // A fault is what a kernel's wrong value was. The name is a hash that stands for that kernel.
  void save_fault(const Target& target, const std::string& name, const std::string& fault) const;
  [[nodiscard]] std::optional<std::string> find_fault(const Target& target,
                                                      const std::string& name) const;

  // Every entry, of any format, whose file's name starts so. Unlike the above, this lists folders.
  [[nodiscard]] std::vector<StoredEntry> list(const std::string& prefix = {}) const;

  // The timed and untimed entries that have this key's device and problem, in any size class, under
  // any restriction and from any search. This lists folders too, but reads only those entries anew.
  [[nodiscard]] std::vector<StoredEntry> list_for_problem(const Key& key) const;

  // Says how the nearest entry differs from the one that is wanted.
  [[nodiscard]] std::string explain_miss(const Key& key, std::optional<Effort> effort) const;

  // The caches are listed in the order in which they are searched.
  [[nodiscard]] const std::vector<std::filesystem::path>& roots() const { return roots_; }

 private:
  [[nodiscard]] std::optional<StoredEntry> read(const std::filesystem::path& file) const;
  [[nodiscard]] Listing listing_for(const Key& key) const;
  bool write(const std::filesystem::path& relative, std::string_view bytes) const;
  [[nodiscard]] bool holds(const std::filesystem::path& relative, std::string_view bytes) const;

  std::filesystem::path writable_;
  bool is_off_;
  std::vector<std::filesystem::path> roots_;
  Log log_;
};

}  // namespace semtune::core
