#include "cache/entry.hpp"

#include "cache/format_1.hpp"

namespace semtune::core {
namespace {

// Some of its strings become parts of paths.
void check_names(const Entry& entry) {
  const Key& key = entry.key;
  parse_keyword<Precision>(key.precision);
  // A later release may know chips that this one does not.
  if (!is_arch_name(key.arch))
    fail(SEMTUNE_BAD_ARGUMENT, "arch is not the name of a bare processor");
  if (key.parameters.lx() > max_lx) check_lx(key.parameters.lx());
  if (!is_identifier(key.op)) fail(SEMTUNE_BAD_ARGUMENT, "operator is not a name");
  if (!is_hash(entry.binary)) fail(SEMTUNE_BAD_ARGUMENT, "binary is not a hash");
}

}  // namespace

std::string entry_text(const Entry& entry, int indent) {
  return json_text(entry_json(entry), indent) + "\n";
}

Entry parse_entry(std::string_view text, int latest) try {
  if (text.size() > max_entry_bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "it is longer than {} bytes", max_entry_bytes);
  Json json = parse_json(text);
  const Json format = json.at("schema");
  if (!format.is_number_unsigned() || format == 0)
    fail(SEMTUNE_BAD_ARGUMENT, "schema is no format");
  if (format.get<double>() > latest) {
    throw NewerFormat(SEMTUNE_BAD_ARGUMENT,
                      fmt::format("it has the newer format {}", json_text(format)));
  }
  Entry entry = entry_of_json(format == 1 ? upgrade_format_1(std::move(json)) : std::move(json));
  entry.format = format;
  check_names(entry);
  return entry;
} catch (const Json::exception& error) {
  fail(SEMTUNE_BAD_ARGUMENT, "it is no entry: {}", error.what());
}

std::string key_hash(const Key& key) { return hash_of(json_text(key_json(key))); }

std::string format_folder(int format) { return fmt::format("v{}", format); }

std::string entry_path(const Key& key, std::optional<Effort> effort, int format) {
  return fmt::format("{}/{}/{}s{}-{}-{}.json", format_folder(format),
                     folder_name(key.arch, key.wave_size), name_prefix(key), key.size_class,
                     effort ? name_of(*effort) : "exact",
                     format == 1 ? hash_of(json_text(format_1_key_json(key))) : key_hash(key));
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

}  // namespace semtune::core
