#include "kinds/source.hpp"

#include <charconv>
#include <cmath>
#include <deque>
#include <locale>
#include <set>

namespace semtune::core {
namespace {

constexpr std::string_view include_directive = "#include \"";
constexpr std::string_view node_sum_file = "numbering/to_nodes.h";
constexpr std::string_view knob_prefix = "SEMTUNE_KNOB_";

// Finds the files that a problem's kernels can include, and hands each out only once.
class IncludedFiles {
 public:
  IncludedFiles(const Problem& problem, const KernelFiles& files)
      : own_(problem.own_files), embedded_(files) {}

  // Gives an empty text for a file that it has handed out before.
  std::string_view take(std::string_view path) {
    const auto own = own_.find(std::string(path));
    const std::string_view text = own != own_.end() ? own->second : embedded_.at(path);
    return taken_.emplace(path, text).second ? text : "";
  }

  [[nodiscard]] const std::map<std::string, std::string_view>& taken() const { return taken_; }

  // The path that this line includes, or nothing if it is no include of one of these files.
  [[nodiscard]] std::string_view path_in(std::string_view line) const {
    if (!line.starts_with(include_directive)) return {};
    line.remove_prefix(include_directive.size());
    const std::string_view path = line.substr(0, line.find('"'));
    return embedded_.contains(path) || own_.contains(std::string(path)) ? path : "";
  }

 private:
  const std::map<std::string, std::string>& own_;
  const KernelFiles& embedded_;
  std::map<std::string, std::string_view> taken_;
};

// Holds a source in pieces, most of which lie in the embedded files. A hit needs only its hash, and
// touching fresh memory for the whole would take a quarter of the hit's time.
class SourcePieces {
 public:
  void add(std::string_view piece) { pieces_.push_back(piece); }
  void add_copy(std::string piece) { add(copies_.emplace_back(std::move(piece))); }
  void put_first(std::string piece) {
    pieces_.insert(pieces_.begin(), copies_.emplace_back(std::move(piece)));
  }

  [[nodiscard]] std::span<const std::string_view> all() const { return pieces_; }

 private:
  std::vector<std::string_view> pieces_;
  std::deque<std::string> copies_;
};

// Resolves the includes, so that what is hashed is all that is compiled. It does not follow #if, so
// a file must first be included outside any. The #line marks keep the compiler's messages pointing
// at the real files.
void append_file(SourcePieces& unit, IncludedFiles& files, std::string_view path) {
  const std::string_view text = files.take(path);
  if (text.empty()) return;
  unit.add_copy(fmt::format("#line 1 \"{}\"\n", path));
  std::size_t copied = 0;
  for (std::size_t at = text.find('#'); at < text.size(); at = text.find('#', at + 1)) {
    if (at > 0 && text[at - 1] != '\n') continue;
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    const std::string_view included = files.path_in(line);
    if (included.empty() && line != "#pragma once") continue;
    unit.add(text.substr(copied, at - copied));
    copied = at + line.size();
    if (included.empty()) continue;
    append_file(unit, files, included);
    unit.add_copy(
        fmt::format("#line {} \"{}\"", std::ranges::count(text.substr(0, at), '\n') + 2, path));
  }
  unit.add(text.substr(copied));
  if (!text.ends_with('\n')) unit.add("\n");
}

void append_hashes(std::string& hashes, IncludedFiles& files, std::string_view path) {
  std::string_view text = files.take(path);
  if (!text.empty()) hashes += hash_of(text);
  for (std::size_t at = 0; (at = text.find(include_directive)) != std::string_view::npos;) {
    text.remove_prefix(at);
    const std::string_view included = files.path_in(next_line(text));
    if (!included.empty()) append_hashes(hashes, files, included);
  }
}

std::set<std::string> knobs_mentioned_in(std::string_view text) {
  std::set<std::string> names;
  for (auto at = text.find(knob_prefix); at != std::string_view::npos;
       at = text.find(knob_prefix)) {
    text.remove_prefix(at + knob_prefix.size());
    names.insert(keyword_of(
        text.substr(0, text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))));
  }
  return names;
}

// The knobs of kernels/platform/ are off unless a family has them. Any other has to be defined,
// since `#if` would take a misspelt one for 0.
std::string knob_macros(const Problem& problem, const SourceParts& parts,
                        const IncludedFiles& files) {
  std::map<std::string, int> knobs = parts.knobs;
  std::set<std::string> mentioned;
  for (const auto& [path, code] : files.taken()) {
    if (problem.is_users_own && problem.own_files.contains(path)) continue;
    for (const std::string& knob : knobs_mentioned_in(code)) {
      if (path.starts_with("platform/")) knobs.try_emplace(knob, 0);
      mentioned.insert(knob);
    }
  }
  std::string text;
  for (const auto& [knob, value] : knobs) {
    std::string name = knob;
    for (char& c : name) c = std::toupper(c, std::locale::classic());
    text += macro("KNOB_" + name, value);
    mentioned.erase(knob);
  }
  for (const std::string& knob : mentioned)
    text += fmt::format("#error \"{} uses the knob {}, which is not defined\"\n", parts.file, knob);
  return text;
}

// The key leaves out what follows from the parameters, so that it tells them from the operator.
std::string signature_macros(const Signature& signature, bool for_key) {
  std::string specs;
  for (const ArraySpec& array : signature.arrays) {
    specs += fmt::format(
        "{{Role{{{}}}, ValueType{{{}}}, Domain{{{}}}, Terms{{{}}}, Owner{{{}}}, {}, Layout{{{}}}, "
        "{}, ",
        static_cast<int>(array.role), static_cast<int>(array.type), static_cast<int>(array.domain),
        static_cast<int>(array.terms), static_cast<int>(array.owner), array.values,
        static_cast<int>(array.layout), array.length);
    specs += for_key ? fmt::format("{} {}}}, ", array.lx, array.index_array)
                     : fmt::format("{}, {}, {}, {}}}, ", array.places, array.nodes_1d, array.matrix,
                                   array.index_array);
  }
  return macro("ARRAYS", specs) + macro("ELEMENT_LIST", signature.lists_elements ? 1 : 0) +
         macro("REPORTS_FAULTS", signature.reports_faults ? 1 : 0) +
         macro("HAS_STRIDES", signature.has_strides() ? 1 : 0) +
         macro("SUMS_TO_NODES", signature.sums_to_nodes() ? 1 : 0) +
         macro("CONSTANT_BYTES", signature.constant_bytes());
}

// A user's macro may have the name of anything in the families' code, which follows it.
std::string undefine_macros_of(const std::string& source) {
  std::string text;
  for (const std::string& line : split(source, '\n')) {
    std::string_view rest = trim(std::string_view(line).substr(1));
    if (!line.starts_with('#') || !rest.starts_with("define")) continue;
    rest = trim(rest.substr(std::string_view("define").size()));
    const std::string_view name = rest.substr(0, rest.find_first_of(" \t(\\"));
    const bool is_reserved =
        name == "pointwise" || name.starts_with("SEMTUNE_") || name.starts_with("__");
    if (is_identifier(name) && !is_reserved) text += fmt::format("#undef {}\n", name);
  }
  return text;
}

void cut_into_pieces(SourcePieces& code, const Problem& problem, const Target& target,
                     const SourceParts& parts) {
  IncludedFiles files(problem, kernel_files());
  append_file(code, files, parts.file);
  const Signature& signature = parts.signature != nullptr ? *parts.signature : problem.signature;
  if (signature.sums_to_nodes()) append_file(code, files, node_sum_file);
  const char* gpu = target.backend == Backend::hip ? "AMD" : "NVIDIA";
  code.put_first(
      macro(target.is_gpu() ? gpu : "CPU", 1) + macro("WAVE_SIZE", target.wave_size) +
      macro("NAME", parts.name.empty() ? problem.kernel_name() : parts.name) +
      macro("REAL", name_of(real_type(problem.precision))) +
      macro("REAL_BYTES", problem.real_bytes()) + macro("THREADS", parts.schedule.threads) +
      macro("SHARED_BYTES", parts.schedule.shared_bytes) + signature_macros(signature, false) +
      parts.macros + knob_macros(problem, parts, files));
}

}  // namespace

std::string real_literals(std::span<const double> values) {
  // Each hit comes here, and fmt takes several times as long over hexadecimal digits.
  std::string text;
  for (const double value : values) {
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(value),
                              std::chars_format::hex)
                    .ptr;
    text.append(text.empty() ? "" : ", ")
        .append(std::signbit(value) ? "real(-0x" : "real(0x")
        .append(digits.data(), end) += ')';
  }
  return text;
}

// The namespace keeps a user's names from clashing with the families'.
std::string operator_file(const std::string& name, const std::string& source) {
  return fmt::format(
      "namespace kernel::op {{\nSEMTUNE_BEGIN_DEVICE_CODE\n#line 1 "
      "\"{}\"\n{}\n\n{}SEMTUNE_END_DEVICE_CODE\n}}\n",
      name, source, undefine_macros_of(source));
}

Source assemble_source(const Problem& problem, const Target& target, const SourceParts& parts) {
  SourcePieces code;
  cut_into_pieces(code, problem, target, parts);
  return fmt::format("{}", fmt::join(code.all(), ""));
}

std::string hash_of_source(const Problem& problem, const Target& target, const SourceParts& parts) {
  SourcePieces code;
  cut_into_pieces(code, problem, target, parts);
  return hash_of_pieces(code.all());
}

std::string kernels_hash(const Problem& problem, const std::vector<const Family*>& families,
                         const KernelFiles& files) {
  std::string text = signature_macros(problem.signature, true) + problem.operator_macros +
                     problem.verification_rules;
  IncludedFiles included(problem, files);
  for (const Family* family : families) append_hashes(text, included, family->file);
  if (problem.signature.sums_to_nodes()) append_hashes(text, included, node_sum_file);
  return hash_of(text);
}

}  // namespace semtune::core
