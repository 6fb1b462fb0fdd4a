// What a run of Neko will ask for, from its case file.
#pragma once

#include <string_view>
#include <vector>

#include "neko/kernels/catalogue.hpp"

namespace semtune::neko {

constexpr std::size_t max_case_bytes = std::size_t{4} << 20U;

// Lists each kernel once, with the most used first. Throws SEMTUNE_BAD_ARGUMENT, naming the field
// at fault. A kernel with more points than semtune serves is left out, with a warning to the log of
// `options`.
std::vector<Kernel> kernels_of_case(std::string_view text, const Options& options);

}  // namespace semtune::neko
