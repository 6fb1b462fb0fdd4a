#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Binds a call by its name after macro expansion, with the type that the vendor's header gives it:
// the headers rename calls whose layouts have changed (cuMemAlloc_v2, hipGetDevicePropertiesR0600).
#define SEMTUNE_QUOTE(name) #name
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is a declarator.
#define SEMTUNE_BIND(member, call) \
  decltype(&(call)) member = library.symbol<decltype(&(call))>(SEMTUNE_QUOTE(call))
// NOLINTEND(bugprone-macro-parentheses)

namespace semtune::core {

// Refers to a vendor's library. It stays loaded for good, since GPU runtimes do not survive being
// unloaded.
class SharedLibrary {
 public:
  // Throws with the loader's reason.
  static SharedLibrary open(const std::string& name);
  // Returns the first that loads. If none does, but one is installed, it throws with the loader's
  // reason.
  static std::optional<SharedLibrary> find(const std::vector<std::string>& names);
  // Returns the first that the process has loaded already.
  static std::optional<SharedLibrary> loaded(const std::vector<std::string>& names);

  [[nodiscard]] bool has(const char* name) const;
  [[nodiscard]] std::filesystem::path path() const;

  template <class Function>
  Function symbol(const char* name) const {
    return reinterpret_cast<Function>(address(name));
  }

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  [[nodiscard]] void* address(const char* name) const;

  void* handle_;
};

}  // namespace semtune::core
