#include "jit/instructions.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace semtune::core {
namespace {

void count_global_access(const std::string& line, const std::string& name,
                         InstructionCounts& counts) {
  // The hint is `slc` up to gfx90a and on gfx10 and 11, `nt` from gfx942, and a `th` on gfx12.
  const bool nontemporal = std::ranges::any_of(split(line, ' '), [](const std::string& word) {
    return word == "slc" || word == "nt" || (word.starts_with("th:") && word.ends_with("_NT"));
  });
  if (name.starts_with("global_store") && nontemporal) ++counts.nontemporal_stores;
  if (name.starts_with("global_load")) {
    if (nontemporal) ++counts.nontemporal_loads;
    if (name.ends_with("dwordx4") || name.ends_with("b128")) ++counts.wide_loads;
    ++counts.global_loads;
    if (line.find(", s[") != std::string::npos) ++counts.scalar_base_loads;
  }
}

}  // namespace

InstructionCounts count_instructions(std::string_view disassembly) {
  InstructionCounts counts;
  for (const std::string& line : split(disassembly, '\n')) {
    const std::string name = line.substr(0, line.find(' '));
    // gfx12 splits a barrier into a signal and a wait.
    if (name == "s_barrier" || name == "s_barrier_signal") ++counts.barriers;
    if (name.starts_with("v_mfma")) ++counts.mfma;
    if (name.ends_with("_dpp")) ++counts.dpp;
    if (name.starts_with("v_pk_") && name.ends_with("_f32")) ++counts.packed;
    // The permutes use the crossbar of the LDS, but not its memory.
    if (name.starts_with("ds_") && name.find("permute") == std::string::npos) ++counts.lds;
    if (name.starts_with("flat_")) ++counts.flat;
    count_global_access(line, name, counts);
  }
  return counts;
}

}  // namespace semtune::core
