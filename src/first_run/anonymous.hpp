#pragma once

#include <string>

namespace semtune::core {

// Takes every absolute path, and the names of this user and host, out of a message. A compiler or a
// driver may have put them there.
std::string anonymous(std::string message);

}  // namespace semtune::core
