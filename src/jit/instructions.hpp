#pragma once

#include <string_view>

namespace semtune::core {

// Counts the instructions that show whether an AMD kernel uses a mechanism.
struct InstructionCounts {
  int barriers = 0;
  int mfma = 0;
  int dpp = 0;
  int packed = 0;  // f32 arithmetic on pairs
  int lds = 0;     // accesses to shared memory
  int flat = 0;    // accesses that may be to any kind of memory
  int global_loads = 0;
  int scalar_base_loads = 0;
  int wide_loads = 0;  // of 16 bytes
  int nontemporal_loads = 0;
  int nontemporal_stores = 0;
};

InstructionCounts count_instructions(std::string_view disassembly);

}  // namespace semtune::core
