#include "cache/binary_file.hpp"

#include "model/json.hpp"

namespace semtune::core {
namespace {

std::string seal_of(std::string_view body) {
  return fmt::format("semtune-binary 1 {} {}\n", body.size(), hash_of(body));
}

// With its line end. Empty if there is none.
std::string_view take_line(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n') + 1);
  bytes.remove_prefix(line.size());
  return line;
}

}  // namespace

std::string binary_bytes(const Binary& binary) {
  const Json about{{"source_hash", binary.source_hash},
                   {"compiler", binary.compiler},
                   {"registers", binary.resources.registers},
                   {"scratch_bytes", binary.resources.scratch_bytes}};
  const std::string body = json_text(about) + "\n" + binary.code;
  return seal_of(body) + body;
}

Binary parse_binary(std::string_view bytes) {
  const std::string_view seal = take_line(bytes);
  if (seal != seal_of(bytes)) fail(SEMTUNE_BAD_ARGUMENT, "its length or checksum is wrong");
  const Json about = parse_json(take_line(bytes));
  return {.code = std::string(bytes),
          .source_hash = about.at("source_hash"),
          .compiler = about.at("compiler"),
          .resources = {about.at("registers"), about.at("scratch_bytes")}};
}

std::string binary_name(const std::string& source_hash, const std::string& arch,
                        const std::string& compiler) {
  return hash_of(join({source_hash, arch, compiler}, "\n"));
}

}  // namespace semtune::core
