#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/parameters.hpp"
#include "model/target.hpp"

namespace semtune::core {

// Holds all that a stored decision depends on. It has nothing that is measured or compiled.
struct Key {
  std::string backend;
  std::string arch;
  int wave_size = 0;
  std::string target_id;
  std::string device;
  int compute_units = 0;
  int runtime_version = 0;
  std::string op;
  std::string precision;
  Parameters parameters;
  int size_class = 0;  // 0 for a strategy that was not timed
  std::string pin;
  bool reproducible = false;
  std::string kernels_hash;
  // This is a hash of the search and its seeds, or 1 for a strategy that was not timed.
  int search_version = 0;

  auto operator<=>(const Key&) const = default;
};

inline bool is_users_kernel(const Key& key) {
  return key.parameters.tables.contains(HashedTable::of_rules);
}

// A key in which only the device's fields are set.
Key key_of_device(const DeviceInfo& device);

// The key, but with the size class, the restriction and the candidates of `other`.
Key with_search_of(const Key& other, Key key);

// The key, but with the sizes of `other` if both are of a user's kernel.
Key with_sizes_of(const Key& other, Key key);

// The key itself, and on an AMD chip with xnack the key of the other mode. HSA_XNACK sets that mode
// for each process, and the same code runs in both.
std::vector<Key> equivalent_keys(const Key& key);

// Whether it has the form of a processor's name, known to this release or not.
bool is_arch_name(std::string_view text);

// "gfx90a-w64"
std::string folder_name(const std::string& arch, int wave_size);

// The processor in such a name, or nothing if folder_name could not have given it.
std::optional<std::string> arch_of_folder(const std::string& name);

// "ax_helm-f64-lx8-", with which the names of all this problem's entries start.
std::string name_prefix(const Key& key);

}  // namespace semtune::core
