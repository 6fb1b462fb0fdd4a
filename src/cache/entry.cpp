#include "cache/entry.hpp"

#include <limits>
#include <type_traits>

#include "model/json.hpp"

namespace semtune::core {
namespace {

// Each record lists its fields once, for both directions.
template <class Visitor>
void visit(Visitor& field, Key& key) {
  field("backend", key.backend);
  field("arch", key.arch);
  field("wave_size", key.wave_size);
  field("target_id", key.target_id);
  field("device", key.device);
  field("compute_units", key.compute_units);
  field("runtime_version", key.runtime_version);
  field("operator", key.op);
  field("precision", key.precision);
  field("lx", key.lx);
  field("basis", key.basis);
  field("basis_hash", key.basis_hash);
  field("cluster", key.cluster);
  field("size_class", key.size_class);
  field("pin", key.pin);
  field("reproducible", key.reproducible);
  field("kernels_hash", key.kernels_hash);
}

template <class Visitor>
void visit(Visitor& field, LaunchShape& launch) {
  field("threads", launch.threads);
  field("elements_per_block", launch.elements_per_block);
  field("shared_bytes", launch.shared_bytes);
  field("launches", launch.launches);
  field("blocks_per_unit", launch.blocks_per_unit);
  field("threads_per_element", launch.threads_per_element);
}

template <class Visitor>
void visit(Visitor& field, Timing& timing) {
  field("effort", timing.effort);
  field("elements", timing.elements);
  field("bytes", timing.bytes);
  field("time_us", timing.time_us);
  field("ceiling_us", timing.ceiling_us);
  field("noise", timing.noise);
  field("spent_ms", timing.spent_ms);
}

template <class Visitor>
void visit(Visitor& field, Trial& trial) {
  field("strategy", trial.strategy);
  field("outcome", trial.outcome);
  field("reason", trial.reason);
  field("registers", trial.resources.registers);
  field("scratch_bytes", trial.resources.scratch_bytes);
  field("shared_bytes", trial.shared_bytes);
  field("samples", trial.samples);
  if (trial.samples == 0) return;
  field("time_us", trial.time_us);
  field("spread", trial.spread);
}

template <class Visitor>
void visit(Visitor& field, Entry& entry) {
  field("key", entry.key);
  field("strategy", entry.strategy);
  field("binary", entry.binary);
  field("code_hash", entry.code_hash);
  field("launch", entry.launch);
  field("timing", entry.timing);
  field("candidates", entry.trials);
  field("compiler", entry.compiler);
  field("written_by", entry.written_by);
}

// A field of this type may be left out.
template <class Value>
constexpr bool optional_field =
    std::is_same_v<std::remove_cvref_t<Value>, std::optional<int>> ||
    std::is_same_v<std::remove_cvref_t<Value>, std::optional<std::string>>;

template <class Value>
Json write(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return name_of(value);
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<Value, std::optional<Timing>>) {
    return value ? write(*value) : Json();
  } else if constexpr (std::is_same_v<Value, std::vector<Trial>>) {
    Json list = Json::array();
    for (const Trial& trial : value) list.push_back(write(trial));
    return list;
  } else {
    Json object;
    auto field = [&](const char* name, const auto& member) {
      if constexpr (optional_field<decltype(member)>) {
        if (member) object[name] = *member;
      } else {
        object[name] = write(member);
      }
    };
    Value copy = value;  // the lists of fields serve reading too
    visit(field, copy);
    return object;
  }
}

template <class Number>
Number read_number(const Json& json) {
  const bool right_kind = std::is_integral_v<Number> ? json.is_number_integer() : json.is_number();
  const double limit = std::is_same_v<Number, int> ? std::numeric_limits<int>::max() : 0x1p53;
  if (!right_kind || json.get<double>() < 0 || json.get<double>() > limit) {
    fail(SEMTUNE_BAD_ARGUMENT, "not a {} from 0 to {}",
         std::is_integral_v<Number> ? "whole number" : "number", limit);
  }
  return json.get<Number>();
}

template <class Value>
void read(const Json& json, Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    value = parse_keyword<Value>(json.get<std::string>());
  } else if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::string>) {
    value = json.get<Value>();
  } else if constexpr (std::is_arithmetic_v<Value>) {
    value = read_number<Value>(json);
  } else if constexpr (std::is_same_v<Value, std::optional<Timing>>) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (std::is_same_v<Value, std::vector<Trial>>) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
  } else {
    auto field = [&](const char* name, auto& member) {
      try {
        if constexpr (optional_field<decltype(member)>) {
          if (json.contains(name)) read(json.at(name), member.emplace());
        } else {
          read(json.at(name), member);
        }
      } catch (const std::exception& error) {
        fail(SEMTUNE_BAD_ARGUMENT, "{}: {}", name, error.what());
      }
    };
    visit(field, value);
  }
}

// Some of its strings become parts of paths.
void check_names(const Entry& entry) {
  const Key& key = entry.key;
  parse_keyword<Precision>(key.precision);
  // A later release may know chips that this one does not.
  if (!is_arch_name(key.arch))
    fail(SEMTUNE_BAD_ARGUMENT, "arch is not the name of a bare processor");
  if (key.cluster == 1 || 64 % std::max(1, key.cluster) != 0)
    fail(SEMTUNE_BAD_ARGUMENT, "cluster is no width");
  if (!is_identifier(key.op)) fail(SEMTUNE_BAD_ARGUMENT, "operator is not a name");
  if (!is_hash(entry.binary)) fail(SEMTUNE_BAD_ARGUMENT, "binary is not a hash");
}

}  // namespace

std::string entry_text(const Entry& entry, int indent) {
  Json json{{"schema", schema_version}};
  json.update(write(entry));
  if (entry.provisional) json["provisional"] = true;
  return json_text(json, indent) + "\n";
}

Entry parse_entry(std::string_view text) try {
  if (text.size() > max_entry_bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "it is longer than {} bytes", max_entry_bytes);
  const Json json = parse_json(text);
  const int schema = read_number<int>(json.at("schema"));
  if (schema > schema_version) {
    throw NewerSchema(SEMTUNE_BAD_ARGUMENT, fmt::format("it has the newer format {}", schema));
  }
  if (schema != schema_version) fail(SEMTUNE_BAD_ARGUMENT, "there is no format {}", schema);
  Entry entry;
  read(json, entry);
  entry.provisional = json.value("provisional", false);
  check_names(entry);
  return entry;
} catch (const Json::exception& error) {
  fail(SEMTUNE_BAD_ARGUMENT, "it is no entry: {}", error.what());
}

std::string key_hash(const Key& key) { return hash_of(json_text(write(key))); }

std::string entry_path(const Key& key, std::optional<Effort> effort) {
  return fmt::format("v{}/{}/{}s{}-{}-{}.json", schema_version,
                     folder_name(key.arch, key.wave_size), name_prefix(key), key.size_class,
                     effort ? name_of(*effort) : "exact", key_hash(key));
}

bool is_entry_name(const std::string& file_name) {
  const Words parts = split(file_name, '-');
  if (parts.size() != 6 || join(parts, "-") != file_name) return false;
  const auto is_numbered = [](std::string_view part, std::string_view prefix) {
    return part.starts_with(prefix) && parse_integer(part.substr(prefix.size()));
  };
  return is_identifier(parts[0]) && std::ranges::count(words(Precision{}), parts[1]) > 0 &&
         is_numbered(parts[2], "lx") && is_numbered(parts[3], "s") &&
         (parts[4] == "exact" || std::ranges::count(words(Effort{}), parts[4]) > 0) &&
         parts[5].ends_with(".json") && is_hash(parts[5].substr(0, parts[5].rfind('.')));
}

std::vector<std::string> differences(const Key& stored, const Key& wanted) {
  Key comparable = wanted;
  for (const Key& key : equivalent_keys(wanted)) {
    if (key.target_id == stored.target_id) comparable = key;
  }
  const Json ours = write(comparable);
  const Json theirs = write(stored);
  std::vector<std::string> fields;
  for (const auto& [name, value] : theirs.items()) {
    if (value == ours.at(name)) continue;
    fields.push_back(
        fmt::format("{} is {}, not {}", name, json_text(value), json_text(ours.at(name))));
  }
  return fields;
}

}  // namespace semtune::core
