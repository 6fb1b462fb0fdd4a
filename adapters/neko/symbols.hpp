// Finds Neko's own functions in the running program, and from them its version.
#pragma once

#include <semtune/semtune.hpp>
#include <string>

namespace semtune::neko {

// Puts hip_ or cuda_ in front of a name.
std::string prefixed(Backend backend, const std::string& name);

// The function or variable of that name, also if --wrap has set it aside. Throws if the program
// does not export it.
void* nekos_symbol(const std::string& name);

template <class Function>
Function* nekos_function(const std::string& name) {
  return reinterpret_cast<Function*>(nekos_symbol(name));
}

// Versions give some entries other arguments under the same names. This says which are known.
enum class KnownEntries : std::uint8_t {
  element_operators,  // those have one form from October 2024 on
  all_but_sums,       // from October 2024 until 1.0
  all,                // Neko 1.0
};

KnownEntries known_entries(Backend backend);

}  // namespace semtune::neko
