// A binary as it is stored: a line with the format, the length and the checksum of the rest; a line
// of JSON about the code; then the code.
#pragma once

#include <string>
#include <string_view>

#include "model/kernel.hpp"
#include "model/target.hpp"

namespace semtune::core {

constexpr std::size_t max_binary_bytes = std::size_t{64} << 20U;

std::string binary_bytes(const Binary& binary);

// Throws unless the bytes are whole, and of that name.
Binary parse_binary_named(std::string_view bytes, const std::string& arch, const std::string& name);

// These add and remove that first line, for any format. `unsealed` throws unless the rest is whole.
std::string sealed(std::string_view format, const std::string& body);
std::string_view unsealed(std::string_view format, std::string_view bytes);

// Removes the first line and returns it with its line end. The result is empty if there is no line
// end.
std::string_view take_line(std::string_view& bytes);

// A binary is named by its inputs alone, since two compiles of one source can differ. `compiler`
// has its options.
std::string binary_name(const std::string& source_hash, const std::string& arch,
                        const std::string& compiler);

}  // namespace semtune::core
