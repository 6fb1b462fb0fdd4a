#include "fuzz/parsers.hpp"

#include <random>

#include "cache/binary_file.hpp"
#include "cache/entry.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

std::string stored_entry(int format = core::current_format) {
  const std::string folder = fmt::format("{}/tests/cache/fixtures/format-{}", SOURCE_DIR, format);
  return read_file(files_in(folder, ".json").front());
}

std::string valid_input(std::string_view parser) {
  if (parser == "pins")
    return "ax_helm/8:pencil,eb=2,occupancy=3; kstep,barrier=wave,exact; reduce,values=4";
  if (parser == "quantity") return "1.5m";
  if (parser == "case") return read_file(SOURCE_DIR "/tests/case_file/sample.case");
  if (parser == "request") {
    return R"({"format": 1, "lx": 2, "elements": 100, "strategy": "kstep,eb=2", "reproducible": true,
      "basis": {"derivative": [-0.5, -0.5, 0.5, 0.5], "weights": [1, 1]},
      "operator": {"name": "mine", "source": "void pointwise(Node, Output& w, double& s, Field u, const real* k) {}",
        "outputs": [{"name": "w", "terms": ["flux", "in_place"], "range": [0, 1]}, {"name": "s", "terms": "max"}],
        "inputs": [{"name": "u", "kind": "field"}, {"name": "k", "kind": "uniform", "values": 3}], "tolerance": 1e-5}})";
  }
  if (parser == "kernel") {
    std::string text = read_file(SOURCE_DIR "/tests/kinds/raw/rows.json");
    return text.replace(text.find("source"), std::string_view("source").size(), "code");
  }
  if (parser == "entry") return stored_entry();
  core::Entry entry = core::parse_entry(stored_entry());
  entry.binary = core::binary_name("source", entry.key.arch, "compiler");
  entry.code_hash = core::hash_of("code");
  return core::entry_text(entry, -1) + core::binary_bytes({"code", "source", "compiler"});
}

std::string mutated(std::string text, std::mt19937& random) {
  const Words pieces{"",     "0",  "-1",   "1024", "99999999999", "1e308",
                     "null", "[]", "{}",   "\"",   ",",           ":",
                     "/",    "\\", "\xff", "\n",   " ",           std::string(1, '\0')};
  for (auto edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const std::string piece = random() % 4 == 0 ? text.substr(random() % text.size(), random() % 12)
                                                : pieces[random() % pieces.size()];
    const std::size_t at = random() % text.size();
    text.replace(at, random() % 4, piece);
  }
  return text;
}

}  // namespace

TEST_CASE("Every parser refuses, or soundly reads, thousands of mutations of a valid input") {
  const std::string first_format = stored_entry(1);
  for (const Parser& parser : parsers) {
    const std::string valid = valid_input(parser.name);
    REQUIRE(parser.accepts(valid));
    std::mt19937 random(1);
    int accepted = 0;
    for (int turn = 0; turn < 3000; ++turn) {
      const bool of_format_1 = parser.name == std::string_view("entry") && turn % 2 == 0;
      const std::string text = mutated(of_format_1 ? first_format : valid, random);
      INFO(parser.name << ": " << text);
      REQUIRE_NOTHROW(accepted += parser.accepts(text) ? 1 : 0);
    }
    CHECK(accepted > 30);
    CHECK(accepted < 2900);
  }
}

TEST_CASE("An entry with CRLF, a byte-order mark or reordered keys reads the same") {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : nlohmann::json::parse(stored_entry()).dump(4))
    saved += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(core::entry_text(core::parse_entry(saved)) == stored_entry());
}

}  // namespace semtune::test
