// Finds files by the libraries beside which they are installed.
#pragma once

#include <filesystem>

namespace semtune::ceed {

std::filesystem::path folder_of_own_headers();
std::filesystem::path folder_of_libceeds_headers();

}  // namespace semtune::ceed
