#include "kinds/includes.hpp"

#include <array>

#include "support/file.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

// kernels/platform/more_math.h and kernels/raw/before.h have what these provide.
constexpr auto standard_headers =
    std::to_array<std::string_view>({"cmath", "math.h", "cstddef", "stddef.h", "cstdint",
                                     "stdint.h", "cfloat", "float.h", "stdbool.h"});

// Describes a line for the preprocessor. The word is empty for any other line.
struct Directive {
  std::string_view word;
  std::string_view rest;
};

// Follows the comments that span lines, so that a directive inside one is not taken for one.
class DirectiveFinder {
 public:
  Directive in(std::string_view line) {
    const bool was_in_comment = in_comment_;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view pair = line.substr(at, 2);
      if (!in_comment_ && pair == "//") break;
      if (!in_comment_ && line[at] == '"') at = std::min(line.find('"', at + 1), line.size());
      if (pair != (in_comment_ ? "*/" : "/*")) continue;
      in_comment_ = !in_comment_;
      ++at;
    }
    line = trim(line);
    if (was_in_comment || !line.starts_with('#')) return {};
    line = trim(line.substr(1));
    const std::string_view word =
        line.substr(0, line.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    return {.word = word, .rest = trim(line.substr(word.size()))};
  }

 private:
  bool in_comment_ = false;
};

// Writes a source out with its includes. It does not work out an #if, but leaves that to the
// compiler. No path of this machine gets into the text.
class Expander {
 public:
  Expander(const std::string& op, const std::vector<fs::path>& folders, const Words& provided)
      : op_(op), folders_(folders), provided_(provided) {}

  std::string expanded(const std::string& source, const fs::path& folder) {
    append(source, op_, folder, 0);
    return std::move(text_);
  }

 private:
  static constexpr std::size_t most_nesting = 32;

  void append(std::string_view source, const std::string& name, const fs::path& folder,
              int conditions) {
    DirectiveFinder finder;
    int guards = 0;
    const std::string guard = "SEMTUNE_ONCE_" + hash_of(source);
    for (int number = 1; !source.empty(); ++number) {
      const std::string_view line = next_line(source);
      const auto [word, rest] = finder.in(line);
      conditions += (word.starts_with("if") ? 1 : 0) - (word == "endif" ? 1 : 0);
      if (word == "include") {
        include(rest, name, folder, conditions);
      } else if (word == "pragma" && rest.starts_with("once")) {
        text_ += fmt::format("#ifndef {0}\n#define {0}\n", guard + std::to_string(++guards));
      } else {
        text_.append(line).push_back('\n');
        continue;
      }
      // What follows the directive on its line may open a comment.
      const std::string_view comment = rest.substr(std::min(rest.find("/*"), rest.size()));
      text_ += fmt::format("#line {} \"{}\"\n{}\n", number, name, comment);
    }
    for (; guards > 0; --guards) text_ += "#endif\n";
    if (text_.size() > max_source_bytes)
      fail(SEMTUNE_BAD_ARGUMENT, "{}: with its includes, the source is longer than {} bytes", op_,
           max_source_bytes);
  }

  [[nodiscard]] fs::path find(const std::string& name, const fs::path& beside) const {
    std::vector<fs::path> folders = folders_;
    if (!beside.empty()) folders.insert(folders.begin(), beside);
    for (const fs::path& folder : folders) {
      if (std::error_code unknown; fs::is_regular_file(folder / name, unknown))
        return fs::canonical(folder / name);
    }
    return {};
  }

  void include(std::string_view operand, const std::string& from, const fs::path& folder,
               int conditions) {
    const bool is_quoted = operand.starts_with('"');
    const std::size_t end = operand.find(is_quoted ? '"' : '>', 1);
    if ((!is_quoted && !operand.starts_with('<')) || end == std::string_view::npos)
      fail(SEMTUNE_BAD_ARGUMENT, "{}: '#include {}' in {} names no file", op_, operand, from);
    const std::string name(operand.substr(1, end - 1));
    if (std::ranges::count(standard_headers, name) + std::ranges::count(provided_, name) > 0)
      return;
    const fs::path file = find(name, is_quoted ? folder : fs::path());
    if (file.empty()) {
      const std::string missing =
          fmt::format("{} includes {}, which is in no folder of include_path", from, name);
      if (conditions == 0) {
        fail(
            SEMTUNE_BAD_ARGUMENT, "{}: {} ({})", op_, missing,
            folders_.empty() ? "that option is not set" : join({folders_.begin(), folders_.end()}));
      }
      text_ += fmt::format("#error {}\n", missing);
      return;
    }
    // A file that comes back to itself has a guard, or could never be compiled.
    if (std::ranges::count(open_, file) > 0) return;
    if (open_.size() == most_nesting)
      fail(SEMTUNE_BAD_ARGUMENT, "{}: its includes nest more than {} deep, at {}", op_,
           most_nesting, name);
    open_.push_back(file);
    const std::string shown = file.filename();
    text_ += fmt::format("#line 1 \"{}\"\n", shown);
    append(clean_source(read_text(file, max_source_bytes)), shown, file.parent_path(), conditions);
    open_.pop_back();
  }

  const std::string& op_;
  const std::vector<fs::path>& folders_;
  const Words& provided_;
  std::vector<fs::path> open_;
  std::string text_;
};

}  // namespace

std::string clean_source(std::string_view text) {
  if (text.size() > max_source_bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "the source is longer than {} bytes", max_source_bytes);
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::string source;
  for (std::size_t n = 0; n < text.size(); ++n) {
    if (text.substr(n, 2) != "\r\n") source += text[n] == '\r' ? '\n' : text[n];
  }
  return source;
}

std::string expand_includes(const std::string& name, const std::string& source,
                            const fs::path& own_folder, const std::vector<fs::path>& folders,
                            const Words& provided) {
  if (source.find("include") == std::string::npos) return source;
  return Expander(name, folders, provided).expanded(source, own_folder);
}

}  // namespace semtune::core
