// Reads an AMD code object, which is an ELF file.
#pragma once

#include <string_view>

#include "model/kernel.hpp"

namespace semtune::core {

// Holds what a code object says about its kernel.
struct KernelMetadata {
  Resources resources;
  int wave_size = 0;
};

KernelMetadata metadata_of(std::string_view code_object);

// Returns the section .text.
std::string_view machine_code_of(std::string_view code_object);

}  // namespace semtune::core
