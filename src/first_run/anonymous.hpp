#pragma once

#include <filesystem>
#include <string>

namespace semtune::core {

// Takes every path, and the names of this user and host, out of a message. A compiler or a driver
// may have put them there. Where it is not clear how far a path goes, the words around it go too.
// The names of semtune's own kernel files stay.
std::string anonymous(std::string message, const std::filesystem::path& cache = {});

}  // namespace semtune::core
