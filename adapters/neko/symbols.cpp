#include "neko/symbols.hpp"

#include <dlfcn.h>

#include "common/failure.hpp"

namespace semtune::neko {
namespace {

// Neko has no symbol for its version, so this goes by functions that came and went. Each stands in
// a file that every Neko links.
KnownEntries find_known_entries(Backend backend) {
  const auto has = [backend](const char* name) {
    return dlsym(RTLD_DEFAULT, prefixed(backend, name).c_str()) != nullptr;
  };
  // These came with 1.1, which also gathers three fields before it scatters them.
  if (has("global_reduce_add_xp") || has("coef_generate_mass"))
    return KnownEntries::element_operators;
  // The first name became the second in April 2025.
  if (!has("masked_red_copy") && !has("masked_gather_copy")) return KnownEntries::element_operators;
  // This came in August 2025, a month after the sums had got their present form.
  return has("radd") ? KnownEntries::all : KnownEntries::all_but_sums;
}

}  // namespace

std::string prefixed(Backend backend, const std::string& name) {
  return (backend == Backend::hip ? "hip_" : "cuda_") + name;
}

void* nekos_symbol(const std::string& name) {
  void* symbol = dlsym(RTLD_DEFAULT, name.c_str());
  if (symbol == nullptr) {
    adapter::fail(
        SEMTUNE_RUNTIME_ERROR,
        "the program does not export {}: link it again, with all of the adapter's present flags",
        name);
  }
  return symbol;
}

KnownEntries known_entries(Backend backend) {
  static const KnownEntries known = find_known_entries(backend);
  return known;
}

}  // namespace semtune::neko
