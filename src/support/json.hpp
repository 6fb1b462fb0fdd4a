#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace semtune::core {

using Json = nlohmann::ordered_json;

constexpr int max_json_depth = 32;

// JSON does not say which of two equal names in an object counts, and its readers differ.
enum class RepeatedNames : std::uint8_t { refused, first_counts };

// Throws if the text is not JSON, or nests deeper than max_json_depth.
Json parse_json(std::string_view text, RepeatedNames repeated = RepeatedNames::refused);

// Bytes that are not UTF-8, as a path or a compiler's message may have, are replaced.
std::string json_text(const Json& value, int indent = -1);

}  // namespace semtune::core
