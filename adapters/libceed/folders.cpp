#include "libceed/folders.hpp"

#include <ceed.h>
#include <dlfcn.h>

namespace semtune::ceed {
namespace {

template <class Function>
std::filesystem::path folder_of_library_with(Function* function) noexcept {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(function), &info);
  std::error_code ignored;
  return std::filesystem::canonical(info.dli_fname, ignored).parent_path();
}

// The loader's paths may count from a working folder that the program changes later.
const std::filesystem::path own_folder = folder_of_library_with(folder_of_own_headers);
const std::filesystem::path libceeds_folder = folder_of_library_with(CeedRegister);

}  // namespace

std::filesystem::path folder_of_own_headers() { return own_folder / "semtune/libceed"; }

std::filesystem::path folder_of_libceeds_headers() {
  return libceeds_folder.parent_path() / "include";
}

}  // namespace semtune::ceed
