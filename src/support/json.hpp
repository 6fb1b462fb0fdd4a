#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace semtune::core {

using Json = nlohmann::ordered_json;

constexpr int max_json_depth = 32;

// Throws if the text is not JSON, or nests deeper than max_json_depth. It refuses two equal names
// in an object, since JSON does not say which counts.
Json parse_json(std::string_view text);
// The same for a file that a person writes, which may have the comments of C++.
Json parse_json_with_comments(std::string_view text);

// Bytes that are not UTF-8, as a path or a compiler's message may have, are replaced.
std::string json_text(const Json& value, int indent = -1);

}  // namespace semtune::core
