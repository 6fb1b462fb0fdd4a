#include "first_run/anonymous.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "support/host.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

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

// A slash after a letter belongs to a relative path, such as that of a kernel's file, unless the
// letter is that of an option, as in -I/usr/include.
void replace_paths(std::string& text) {
  for (std::size_t place = 0; (place = text.find('/', place)) != std::string::npos; ++place) {
    const bool follows_option = place >= 2 && text[place - 2] == '-';
    if (is_letter_or_digit(text, place - 1) && !follows_option) continue;
    const std::size_t length =
        std::min(text.find_first_of(" \t\n:'\"", place), text.size()) - place;
    if (length > 1) text.replace(place, length, "<path>");
  }
}

std::string account_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings{};
  getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? entry.pw_name : "";
}

}  // namespace

std::string anonymous(std::string message) {
  // The home folder goes first, since its name may have spaces.
  if (const std::string home = environment("HOME"); home.size() > 1)
    replace_word(message, home, "/home");
  replace_paths(message);
  const std::string host = host_name();
  for (const std::string& name : {host, host.substr(0, host.find('.'))})
    replace_word(message, name, "<host>");
  for (const std::string& name : {account_name(), environment("USER"), environment("LOGNAME")})
    replace_word(message, name, "<user>");
  return message;
}

}  // namespace semtune::core
