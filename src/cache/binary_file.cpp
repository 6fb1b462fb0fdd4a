#include "cache/binary_file.hpp"

#include "support/json.hpp"

namespace semtune::core {
namespace {

constexpr std::string_view format_name = "semtune-binary";

std::string seal_of(std::string_view format, std::string_view body) {
  return fmt::format("{} 1 {} {}\n", format, body.size(), hash_of(body));
}

}  // namespace

std::string_view take_line(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n') + 1);
  bytes.remove_prefix(line.size());
  return line;
}

std::string sealed(std::string_view format, const std::string& body) {
  return seal_of(format, body) + body;
}

std::string_view unsealed(std::string_view format, std::string_view bytes) {
  const std::string_view seal = take_line(bytes);
  if (seal != seal_of(format, bytes)) fail(SEMTUNE_BAD_ARGUMENT, "its length or checksum is wrong");
  return bytes;
}

std::string binary_bytes(const Binary& binary) {
  Json about{{"source_hash", binary.source_hash},
             {"compiler", binary.compiler},
             {"registers", binary.resources.registers},
             {"scratch_bytes", binary.resources.scratch_bytes}};
  if (!binary.entries.empty()) about["entries"] = binary.entries;
  return sealed(format_name, json_text(about) + "\n" + binary.code);
}

Binary parse_binary_named(std::string_view bytes, const std::string& arch,
                          const std::string& name) {
  bytes = unsealed(format_name, bytes);
  const Json about = parse_json(take_line(bytes));
  Binary binary{.code = std::string(bytes),
                .source_hash = about.at("source_hash"),
                .compiler = about.at("compiler"),
                .resources = {about.at("registers"), about.at("scratch_bytes")},
                .entries = about.value("entries", Words())};
  if (binary_name(binary.source_hash, arch, binary.compiler) != name)
    fail(SEMTUNE_BAD_ARGUMENT, "it is not what its name says");
  return binary;
}

std::string binary_name(const std::string& source_hash, const std::string& arch,
                        const std::string& compiler) {
  return hash_of(join({source_hash, arch, compiler}, "\n"));
}

}  // namespace semtune::core
