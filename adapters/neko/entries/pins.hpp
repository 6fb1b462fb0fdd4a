#pragma once

#include <semtune/semtune.hpp>
#include <string>

namespace semtune::neko {

// What NEKO_AUTOTUNE, NEKO_EB, NEKO_CHUNKS and NEKO_EB_TUNE say, as a pin; empty if nothing.
// Throws, listing the valid values, on one that is not.
std::string pin_from_variables(const Device& device, int lx);

}  // namespace semtune::neko
