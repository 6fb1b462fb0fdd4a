// Test data has its components interleaved. These move it to and from an array's own layout.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/array_spec.hpp"

namespace semtune::core {

constexpr std::uint8_t poison = 0xff;  // a NaN in either precision

bool is_poison(std::string_view bytes);

// Gives the bytes of an array that has just the first `count` places. Its gaps are poison.
std::string laid_out(const ArraySpec& array, std::string_view interleaved, std::int64_t count);

// Gives nothing if a gap has been written.
std::optional<std::string> interleaved(const ArraySpec& array, std::string bytes,
                                       std::int64_t count);

}  // namespace semtune::core
