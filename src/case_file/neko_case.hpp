// What a run of Neko will ask for, from its case file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "case_file/neko_kernels.hpp"
#include "support/log.hpp"

namespace semtune::core {

constexpr std::size_t max_case_bytes = std::size_t{4} << 20U;

// Lists each problem once, with the most used first. Throws SEMTUNE_BAD_ARGUMENT, naming the field
// at fault. A problem with more points than semtune serves is left out with a warning.
std::vector<NekoKernel> problems_of_case(std::string_view text,
                                         const Log& log = Log(LogLevel::off));

}  // namespace semtune::core
