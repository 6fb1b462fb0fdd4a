#include "runtime/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "support/error.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// Threads share these libraries, and read what the first one's dlopen wrote. The loader's own lock
// orders that, but ThreadSanitizer cannot see it, and would report a race to the user.
void* load(const std::string& name, int flags) {
  const ProcessLock lock;
  return dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL | flags);
}

// The loader's reason starts with the bare name only if it has found no usable file of that name.
// Otherwise it starts with the file's path, or with a library that the file needs.
bool is_installed(const std::string& name, const std::string& reason) {
  if (name.find('/') == std::string::npos) {
    return !reason.starts_with(name + ": cannot open") && !reason.starts_with(name + ": wrong ELF");
  }
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(name, ignored));
}

}  // namespace

SharedLibrary SharedLibrary::open(const std::string& name) {
  void* handle = load(name, 0);
  if (handle == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "cannot load {}: {}", name, dlerror());
  return SharedLibrary(handle);
}

std::optional<SharedLibrary> SharedLibrary::find(const std::vector<std::string>& names) {
  std::string failure;
  for (const std::string& name : names) {
    if (void* handle = load(name, 0)) return SharedLibrary(handle);
    const std::string reason = dlerror();
    if (failure.empty() && is_installed(name, reason)) {
      failure = fmt::format("{} is installed, but cannot be loaded: {}", name, reason);
    }
  }
  if (!failure.empty()) throw Error(SEMTUNE_RUNTIME_ERROR, failure);
  return std::nullopt;
}

std::optional<SharedLibrary> SharedLibrary::loaded(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (void* handle = load(name, RTLD_NOLOAD)) return SharedLibrary(handle);
  }
  dlerror();
  return std::nullopt;
}

bool SharedLibrary::has(const char* name) const { return dlsym(handle_, name) != nullptr; }

std::filesystem::path SharedLibrary::path() const {
  link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map->l_name;
}

void* SharedLibrary::address(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "{} has no {}", path().string(), name);
  return found;
}

}  // namespace semtune::core
