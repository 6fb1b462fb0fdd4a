#include "report/wording.hpp"

namespace semtune::core {

std::string device_of(const Key& key) {
  return fmt::format("{} ({}, {} {})", key.device, key.target_id, key.compute_units,
                     key.backend == "cpu" ? "threads" : "compute units");
}

std::string variant_of(const Entry& entry) {
  const Key& key = entry.key;
  const bool is_kernel = is_users_kernel(key);
  Words parts{key.precision};
  for (const auto& [name, table] : key.parameters.tables) {
    if (table.name != "gll" && !is_kernel) parts.push_back(table.name);
  }
  for (const auto& [name, value] : key.parameters.integers) {
    if (is_kernel) {
      parts.push_back(fmt::format("{} near 2^{}", name.substr(name.find('_') + 1), value));
    } else if (name != "lx") {
      parts.push_back(fmt::format("{} {}", name, value));
    }
  }
  if (entry.format != current_format) parts.push_back(fmt::format("format {}", entry.format));
  if (entry.timing && !is_kernel) parts.push_back(fmt::format("2^{} points", key.size_class));
  if (entry.timing && entry.timing->effort != Effort::normal)
    parts.push_back(name_of(entry.timing->effort));
  if (key.reproducible) parts.emplace_back("reproducible");
  if (entry.timing && !key.pin.empty()) parts.push_back("pin " + key.pin);
  return join(parts);
}

}  // namespace semtune::core
