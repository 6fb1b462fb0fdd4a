#include "first_run/anonymous.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>

#include "kinds/source.hpp"
#include "support/host.hpp"
#include "support/keywords.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

bool is_letter_or_digit(const std::string& text, std::size_t place) {
  return place < text.size() && std::isalnum(static_cast<unsigned char>(text[place])) != 0;
}

// A short name may well be part of an ordinary word, so only whole ones count.
void replace_word(std::string& text, const std::string& word, std::string_view replacement) {
  if (word.empty()) return;
  for (std::size_t place = text.find(word); place != std::string::npos;) {
    const bool is_whole =
        !is_letter_or_digit(text, place - 1) && !is_letter_or_digit(text, place + word.size());
    if (is_whole) text.replace(place, word.size(), replacement);
    place = text.find(word, place + (is_whole ? replacement.size() : 1));
  }
}

// Every installation has these names.
bool is_public_name(const std::string& name) {
  const auto starts_it = [&](const char* start) { return name.starts_with(start); };
  return std::ranges::count(Words{".", "..", "c++", "g++", "clang++"}, name) > 0 ||
         std::ranges::any_of(std::array{"libamdhip64.so", "libhiprtc.so", "libnvrtc.so"},
                             starts_it);
}

// Replaces the parts of a path that the slashes in a message would not give away: the start of a
// relative path, and a name with a colon or a line's end in it.
void replace_known_path(std::string& text, const fs::path& path) {
  for (const fs::path& part : path) {
    const std::string name = part;
    const bool is_start = path.is_relative() && part == *path.begin() && !is_public_name(name);
    if (is_start || name.find_first_of(":\n") != std::string::npos)
      replace_word(text, name, "<path>");
  }
}

void replace_known_paths(std::string& text, const fs::path& cache) {
  replace_known_path(text, cache);
  for (const char* variable :
       {"HOME", "PWD", "TMPDIR", "ROCM_PATH", "HIP_PATH", "CUDA_HOME", "CUDA_PATH"})
    replace_known_path(text, environment(variable));
  for (const char* variable : {"SEMTUNE_CACHE_PATH", "LD_LIBRARY_PATH", "LD_PRELOAD"}) {
    for (const std::string& path : split(environment(variable), ':'))
      replace_known_path(text, path);
  }
  for (const char* variable :
       {"SEMTUNE_HIP_LIBRARY", "SEMTUNE_HIPRTC_LIBRARY", "SEMTUNE_NVRTC_LIBRARY", "SEMTUNE_CXX"}) {
    const fs::path file = environment(variable);
    replace_known_path(text, file);
    // A compiler goes by the bare name of its file.
    std::error_code absent;
    replace_known_path(text, file.filename());
    replace_known_path(text, fs::canonical(file, absent).filename());
  }
}

bool is_private_slash(const std::string& line, std::size_t place) {
  const auto belongs_to = [&](std::string_view text) {
    const std::size_t from = place - std::min(place, text.size() - 1);
    const auto around = std::string_view(line).substr(from, place - from + text.size());
    return around.find(text) != std::string_view::npos;
  };
  return line[place] == '/' &&
         std::ranges::none_of(std::array{" / ", " // ", " GB/s", "Input/output"}, belongs_to) &&
         std::ranges::none_of(kernel_files(), belongs_to, &KernelFiles::value_type::first);
}

// A relative path may have spaces ahead of its first slash, so it starts with its clause.
std::size_t start_of_path(const std::string& line, std::size_t first_slash) {
  if (first_slash == 0 || (first_slash >= 2 && line.compare(first_slash - 2, 2, "-I") == 0) ||
      std::string_view(" \t'\"`(:").find(line[first_slash - 1]) != std::string_view::npos)
    return first_slash;
  const std::size_t colon = line.rfind(": ", first_slash);
  return colon == std::string::npos ? 0 : colon + 2;
}

// It may have spaces after its last slash too, so it ends with its clause, or with a library's or
// a source's name.
std::size_t end_of_path(const std::string& line, std::size_t last_slash) {
  const std::size_t clause = std::min(line.find(": ", last_slash), line.size());
  const std::size_t word = std::min(line.find_first_of(" :'\"", last_slash), clause);
  const std::string name = line.substr(last_slash, word - last_slash);
  const bool is_file =
      name.ends_with(".h") || name.ends_with(".so") || name.find(".so.") != std::string::npos;
  return is_file ? word : clause;
}

// Any character may be part of a path, so all that lies between two slashes of a line goes.
std::string without_paths(const std::string& message) {
  std::string text;
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) {
    std::vector<std::size_t> slashes;
    for (std::size_t place = 0; place < line.size(); ++place) {
      if (is_private_slash(line, place)) slashes.push_back(place);
    }
    if (!slashes.empty()) {
      const std::size_t start = start_of_path(line, slashes.front());
      line.replace(start, end_of_path(line, slashes.back()) - start, "<path>");
    }
    text += lines.eof() ? line : line + '\n';
  }
  return text;
}

std::string account_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings{};
  getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? entry.pw_name : "";
}

}  // namespace

std::string anonymous(std::string message, const fs::path& cache) {
  if (message.empty()) return message;
  replace_known_paths(message, cache);
  message = without_paths(message);
  const std::string host = host_name();
  for (const std::string& name : {host, host.substr(0, host.find('.'))})
    replace_word(message, name, "<host>");
  for (const std::string& name : {account_name(), environment("USER"), environment("LOGNAME")})
    replace_word(message, name, "<user>");
  return message;
}

}  // namespace semtune::core
