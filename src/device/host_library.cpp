#include "device/host_library.hpp"

#include <dlfcn.h>

#include "support/error.hpp"

namespace semtune::core {
namespace {

// dlopen knows a library by its path, and would return whatever was loaded before from a descriptor
// of this number, by us or by other code. So the path is spelled in a way that is not yet taken.
std::string unused_path(const File& file) {
  std::string folder = "/proc/self/fd/";
  for (;; folder += "./") {
    std::string path = folder + std::to_string(file.descriptor());
    void* earlier = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (earlier == nullptr) return path;
    dlclose(earlier);
  }
}

}  // namespace

HostLibrary::HostLibrary(const std::string& code)
    : file_(File::in_memory(code)),
      handle_(dlopen(unused_path(file_).c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "cannot load a kernel: {}", dlerror());
}

HostLibrary::~HostLibrary() { dlclose(handle_); }

void* HostLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "the kernel has no {}", name);
  return address;
}

}  // namespace semtune::core
