#include "runtime/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <mutex>

#include "model/error.hpp"

namespace semtune::core {
namespace {

// Threads share these libraries, and read what the first one's dlopen wrote. The loader's own lock
// orders that, but ThreadSanitizer cannot see it, and would report a race to the user.
void* load(const std::string& name, int flags) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL | flags);
}

}  // namespace

SharedLibrary SharedLibrary::open(const std::string& name) {
  void* handle = load(name, 0);
  if (handle == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "cannot load {}: {}", name, dlerror());
  return SharedLibrary(handle);
}

std::optional<SharedLibrary> SharedLibrary::first(const std::vector<std::string>& names,
                                                  int flags) {
  for (const std::string& name : names) {
    if (void* handle = load(name, flags)) return SharedLibrary(handle);
  }
  dlerror();
  return std::nullopt;
}

std::optional<SharedLibrary> SharedLibrary::find(const std::vector<std::string>& names) {
  return first(names, 0);
}

std::optional<SharedLibrary> SharedLibrary::loaded(const std::vector<std::string>& names) {
  return first(names, RTLD_NOLOAD);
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
