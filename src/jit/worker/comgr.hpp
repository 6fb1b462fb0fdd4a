// AMD's code object manager: the one that this hipRTC uses.
#pragma once

#include <string>
#include <string_view>

#include "runtime/shared_library.hpp"

namespace semtune::core {

bool comgr_knows(const SharedLibrary& hiprtc, const std::string& arch);

// Gives one instruction per line.
std::string disassemble(const SharedLibrary& hiprtc, const std::string& arch,
                        std::string_view machine_code);

}  // namespace semtune::core
