// Sizes, times and fractions as users type them. All take `none` for no limit, and throw on
// anything else.
#pragma once

#include <string_view>

namespace semtune::core {

// "512M", "1.5 GiB", "4096". The units are powers of 1,024, as Slurm's are.
double parse_bytes(std::string_view text);

// "30s", "1.5h", "250ms", "90"; or "1:30:00" and "10:00", as Slurm takes them.
double parse_seconds(std::string_view text);

// "20%" or "0.2"
double parse_fraction(std::string_view text);

}  // namespace semtune::core
