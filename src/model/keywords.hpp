// The enumerations that users and files spell out, each with its words. The default comes first.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/text.hpp"

namespace semtune::core {

enum class Precision : std::uint8_t { f64, f32 };
enum class BasisKind : std::uint8_t { gll, gauss };
enum class Backend : std::uint8_t { automatic, hip, cuda, cpu };
enum class Mode : std::uint8_t { automatic, load_only, retune, no_tune };
enum class Effort : std::uint8_t { normal, quick, exhaustive };
enum class Switch : std::uint8_t { off, on };
enum class LogLevel : std::uint8_t { warn, off, info, debug };

using Words = std::vector<std::string>;
inline Words words(Precision /*type*/) { return {"f64", "f32"}; }
inline Words words(BasisKind /*type*/) { return {"gll", "gauss"}; }
inline Words words(Backend /*type*/) { return {"auto", "hip", "cuda", "cpu"}; }
inline Words words(Mode /*type*/) { return {"auto", "load-only", "retune", "no-tune"}; }
inline Words words(Effort /*type*/) { return {"normal", "quick", "exhaustive"}; }
inline Words words(Switch /*type*/) { return {"off", "on"}; }
inline Words words(LogLevel /*type*/) { return {"warn", "off", "info", "debug"}; }

template <class Enum>
std::string name_of(Enum value) {
  return words(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
Enum parse_keyword(std::string_view text) {
  const Words valid = words(Enum{});
  const auto found = std::ranges::find(valid, keyword_of(text));
  if (found == valid.end()) fail(SEMTUNE_BAD_ARGUMENT, "'{}' is not one of {}", text, join(valid));
  return static_cast<Enum>(found - valid.begin());
}

}  // namespace semtune::core
