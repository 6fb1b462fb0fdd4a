#include "device/host_library.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <map>

#include "support/error.hpp"
#include "support/file.hpp"
#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// Counts the users of one library.
struct LoadedLibrary {
  void* handle = nullptr;
  int users = 0;
};

// They are listed by their bytes. ProcessLock guards them.
std::map<std::string, LoadedLibrary>& loaded_libraries() {
  static auto& instance = *never_destroyed<std::map<std::string, LoadedLibrary>>();
  return instance;
}

// dlopen knows a library by its path, and would return whatever was loaded before from a descriptor
// of this number, by us or by other code. So the path is spelled in a way that is not yet taken,
// with the binary digits of a counter as steps that lead nowhere.
std::string unused_path(const File& file) {
  static std::uint64_t spellings = 0;
  for (;;) {
    std::string path = "/proc/self/fd/";
    for (std::uint64_t digits = ++spellings; digits != 0; digits /= 2)
      path += digits % 2 == 1 ? "./" : "/";
    path += std::to_string(file.descriptor());
    void* earlier = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (earlier == nullptr) return path;
    dlclose(earlier);
  }
}

void* load_from_bytes(const std::string& code) {
  const File file = File::in_memory(code);
  void* handle = dlopen(unused_path(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "cannot load a kernel: {}", dlerror());
  return handle;
}

}  // namespace

HostLibrary::HostLibrary(const std::string& code) {
  const ProcessLock lock;
  auto library = loaded_libraries().find(code);
  if (library == loaded_libraries().end())
    library = loaded_libraries().emplace(code, LoadedLibrary{load_from_bytes(code)}).first;
  ++library->second.users;
  code_ = &library->first;
  handle_ = library->second.handle;
}

HostLibrary::~HostLibrary() {
  const ProcessLock lock;
  const auto library = loaded_libraries().find(*code_);
  if (--library->second.users > 0) return;
  loaded_libraries().erase(library);
  dlclose(handle_);
}

void* HostLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "the kernel has no {}", name);
  return address;
}

}  // namespace semtune::core
