#include "cache/key.hpp"

#include <bit>

namespace semtune::core {

Key key_of_device(const DeviceInfo& device) {
  return {.backend = name_of(device.target.backend),
          .arch = device.target.arch,
          .wave_size = device.target.wave_size,
          .target_id = device.target_id,
          .device = device.model,
          .compute_units = device.compute_units,
          .runtime_version = device.runtime_version};
}

Key with_search_of(const Key& other, Key key) {
  key.size_class = other.size_class;
  key.pin = other.pin;
  key.reproducible = other.reproducible;
  key.search_version = other.search_version;
  return key;
}

Key with_sizes_of(const Key& other, Key key) {
  if (!is_users_kernel(key) || !is_users_kernel(other)) return key;
  key.size_class = other.size_class;
  key.parameters.integers = other.parameters.integers;
  key.parameters.tables[HashedTable::of_rules] = other.parameters.tables.at(HashedTable::of_rules);
  return key;
}

std::vector<Key> equivalent_keys(const Key& key) {
  const auto feature = key.target_id.find(":xnack");
  const auto sign = key.target_id.find_first_of("+-", feature);
  if (sign == std::string::npos) return {key};
  Key other = key;
  other.target_id[sign] = key.target_id[sign] == '+' ? '-' : '+';
  return {key, other};
}

bool is_arch_name(std::string_view text) {
  return !text.empty() && text.size() <= 32 &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

std::optional<std::string> arch_of_folder(const std::string& name) {
  const auto suffix = name.rfind("-w");
  if (suffix == std::string::npos) return std::nullopt;
  const std::string arch = name.substr(0, suffix);
  const std::int64_t lanes = parse_integer(name.substr(suffix + 2)).value_or(0);
  const bool is_wave_size = lanes >= 4 && std::has_single_bit(static_cast<std::uint64_t>(lanes));
  return is_wave_size && is_arch_name(arch) ? std::optional(arch) : std::nullopt;
}

std::string folder_name(const std::string& arch, int wave_size) {
  return fmt::format("{}-w{}", arch, wave_size);
}

std::string name_prefix(const Key& key) {
  return fmt::format("{}-{}-lx{}-", key.op, key.precision, key.parameters.lx());
}

}  // namespace semtune::core
