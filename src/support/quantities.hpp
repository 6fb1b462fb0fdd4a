// Sizes, times, fractions and switches as users type them, and as programs print them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace semtune::core {

// "off", "none", "false", "no", "0" and their like.
bool means_off(std::string_view text);
// "on", "true", "yes", "1" and their like.
bool means_on(std::string_view text);

// "1000", "1e3", "1000.0", or Fortran's "1.0D+03".
std::optional<std::int64_t> parse_whole_number(std::string_view text);

// The rest take "none", "off", "inf" or "unlimited" for no limit, and throw on anything else.

// "512M", "1.5 GiB", "4096". The units are powers of 1,024, as Slurm's are.
double parse_bytes(std::string_view text);

// "30s", "1.5h", "250ms", "90"; or "10:00", "1:30:00", "2-12", "2-12:30" and "2-12:30:00", as Slurm
// takes them.
double parse_seconds(std::string_view text);

// "20%" or "0.2"
double parse_fraction(std::string_view text);

}  // namespace semtune::core
