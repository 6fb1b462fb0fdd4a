// Open MPI and the descendants of MPICH have the same functions with other handles, so a program of
// the one links to a library of the other with no complaint.
#include "other_mpi.hpp"

#include <dlfcn.h>
#include <link.h>
#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <sstream>
#include <vector>

namespace semtune::mpi {
namespace {

// It needs no MPI_Init, and takes no handle.
using GetVersion = decltype(&MPI_Get_library_version);

// Looks in a loaded library and in those that it needs. The empty name is the whole program's.
GetVersion version_call_in(const char* library) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  void* call = dlsym(handle, "MPI_Get_library_version");
  dlclose(handle);
  return reinterpret_cast<GetVersion>(call);
}

GetVersion own_version_call() {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(&version_call_in), &info);
  return version_call_in(info.dli_fname);
}

// Such as "Open MPI v4.1.4" or "MPICH Version: 4.0.2".
std::string name_from(GetVersion call) {
  std::vector<char> text(std::size_t{1} << 16U);  // each MPI has its own limit
  int length = 0;
  call(text.data(), &length);
  const std::string whole = text.data();
  std::istringstream words(whole.substr(0, whole.find_first_of(",\n")));
  std::string name;
  for (std::string word; words >> word;) name += (name.empty() ? "" : " ") + word;
  return name;
}

bool is_open_mpi(GetVersion call) { return name_from(call).find("Open MPI") != std::string::npos; }

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &names);
  return names;
}

// If the loader has put our MPI ahead of the program's, as it does for most in Fortran, then the
// program's own calls go to ours. It would crash in them, before any call here can return an error.
[[gnu::constructor]] void stop_if_program_gets_our_mpi() {
  if (version_call_in("") != own_version_call()) return;
  const std::string message = mismatch();
  if (message.empty()) return;
  std::fprintf(stderr, "semtune: error: %s\n", message.c_str());
  _exit(1);
}

}  // namespace

std::string mismatch() {
  const GetVersion own = own_version_call();
  std::string message;
  for (const std::string& library : loaded_libraries()) {
    const GetVersion other = version_call_in(library.c_str());
    if (own == nullptr || other == nullptr || other == own) continue;
    if (is_open_mpi(other) == is_open_mpi(own)) continue;
    message = "libsemtune_mpi was built with '" + name_from(own) + "', but the program uses '" +
              name_from(other) + "': build semtune with the program's MPI";
    break;
  }
  dlerror();
  return message;
}

}  // namespace semtune::mpi
