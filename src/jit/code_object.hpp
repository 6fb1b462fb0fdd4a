// Reads compiled kernels. AMD's code objects, NVIDIA's cubins and the CPU's libraries are all ELF.
#pragma once

#include <string>
#include <string_view>

#include "model/kernel.hpp"

namespace semtune::core {

// Holds what an AMD code object says about its kernel.
struct KernelMetadata {
  Resources resources;
  int wave_size = 0;
  int scalar_registers = 0;
};

// Unless it has a kernel of that name, this is about its main one.
KernelMetadata metadata_of(std::string_view code_object, const std::string& name = {});

// Names the function or the variable whose address the loader puts into that pointer.
std::string symbol_behind(std::string_view code_object, std::string_view pointer);

// Returns the section .text.
std::string_view machine_code_of(std::string_view code_object);

// Hashes the instructions and constants. The rest of the file holds names and notes, which can
// differ between two compiles of the same code.
std::string machine_code_hash(std::string_view elf);

}  // namespace semtune::core
