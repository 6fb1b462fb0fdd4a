#include "runtime/vendor_libraries.hpp"

#include <unistd.h>

#include <vector>

#include "runtime/python_packages.hpp"

namespace semtune::core {
namespace {

using Names = std::vector<std::string>;

Names runtime_names(Backend backend) {
  if (backend == Backend::cuda) return {"libcuda.so.1"};
  return {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"};
}

// The search goes under the roots that the user's variables name, then on the loader's path, then
// under `usual`.
Names search_path(const Names& names, const Names& variables, const std::string& library_folder,
                  const Names& usual) {
  Names paths;
  const auto add = [&](const std::filesystem::path& folder) {
    for (const std::string& name : names) paths.push_back(folder / name);
  };
  for (const std::string& variable : variables) {
    const std::filesystem::path root = environment(variable);
    if (!root.empty()) add(root / library_folder);
  }
  add("");
  for (const std::string& folder : usual) add(folder);
  return paths;
}

std::optional<SharedLibrary> named_by(const std::string& variable) {
  const std::string name = environment(variable);
  if (name.empty()) return std::nullopt;
  try {
    return SharedLibrary::open(name);
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", variable, error.what());
  }
}

// The wheels of CUDA 11 and 12 have a folder for each library, and later ones have one for each
// release. conda keeps it among the environment's own libraries.
Names nvrtc_among_packages(const std::vector<std::filesystem::path>& folders, const Names& names) {
  Names paths;
  for (const std::filesystem::path& folder : folders) {
    for (const std::string& name : names) {
      const std::string major = split(name, '.').at(2);
      paths.push_back(folder / "nvidia" / ("cu" + major) / "lib" / name);
      paths.push_back(folder / "nvidia/cuda_nvrtc/lib" / name);
      if (folder.filename() == "site-packages")
        paths.push_back(folder.parent_path().parent_path() / name);
    }
  }
  return paths;
}

std::filesystem::path this_program() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

// They are tried one at a time, so that a ROCm which fails to load is not passed over for another.
std::optional<SharedLibrary> first_installed(const Names& paths) {
  for (const std::string& path : paths) {
    if (auto found = SharedLibrary::find({path})) return found;
  }
  return std::nullopt;
}

}  // namespace

// Python itself is not asked, since every process without ROCm comes here.
std::optional<SharedLibrary> hip_among_packages() {
  Names paths;
  for (const std::filesystem::path& folder : package_folders_in_use(this_program(), getpid())) {
    for (const std::string& name : runtime_names(Backend::hip))
      paths.push_back(folder / "_rocm_sdk_core/lib" / name);
  }
  return first_installed(paths);
}

std::optional<SharedLibrary> runtime_in_use(Backend backend) {
  if (backend == Backend::hip) {
    if (auto named = named_by("SEMTUNE_HIP_LIBRARY")) return named;
  }
  return SharedLibrary::loaded(runtime_names(backend));
}

std::optional<SharedLibrary> find_runtime(Backend backend) {
  if (auto in_use = runtime_in_use(backend)) return in_use;
  if (backend == Backend::cuda) return SharedLibrary::find(runtime_names(backend));
  const std::optional<SharedLibrary> installed = first_installed(
      search_path(runtime_names(backend), {"ROCM_PATH", "HIP_PATH"}, "lib", {"/opt/rocm/lib"}));
  return installed ? installed : hip_among_packages();
}

SharedLibrary find_hiprtc(const std::string& runtime) {
  if (const auto named = named_by("SEMTUNE_HIPRTC_LIBRARY")) return *named;
  const auto hip = runtime.empty() ? find_runtime(Backend::hip) : SharedLibrary::open(runtime);
  if (hip) {
    // It is part of the runtime up to ROCm 6, and a library beside it from then on.
    if (hip->has("hiprtcCompileProgram")) return *hip;
    const std::filesystem::path file = hip->path();
    const std::string name = file.filename();
    const std::string suffix = name.substr(std::min(name.find(".so"), name.size()));
    const auto folder = file.parent_path();
    const auto found =
        SharedLibrary::find({folder / ("libhiprtc" + suffix), folder / "libhiprtc.so"});
    if (found) return *found;
  }
  fail(SEMTUNE_COMPILE_FAILED, "hipRTC was not found: set ROCM_PATH or SEMTUNE_HIPRTC_LIBRARY");
}

SharedLibrary find_nvrtc(int driver_version, int caller,
                         const std::function<bool(const SharedLibrary&)>& suits) {
  if (const auto named = named_by("SEMTUNE_NVRTC_LIBRARY")) return *named;
  constexpr int newest_known = 13;
  Names names;
  for (int major = driver_version > 0 ? driver_version / 1000 : newest_known; major > 11; --major) {
    names.push_back(fmt::format("libnvrtc.so.{}", major));
  }
  names.emplace_back("libnvrtc.so.11.2");
  std::optional<SharedLibrary> first;
  const auto suitable_among = [&](const Names& paths) {
    const std::optional<SharedLibrary> found = SharedLibrary::find(paths);
    if (!first) first = found;
    return found && (!suits || suits(*found)) ? found : std::nullopt;
  };
  const std::filesystem::path worker = this_program();
  auto found = suitable_among(search_path(names, {"CUDA_HOME", "CUDA_PATH"}, "lib64",
                                          {"/usr/local/cuda/lib64", SEMTUNE_CUDA_LIB_DIR}));
  if (!found)
    found = suitable_among(nvrtc_among_packages(package_folders_in_use(worker, caller), names));
  if (!found)
    found = suitable_among(nvrtc_among_packages(package_folders_of_python(worker), names));
  if (found) return *found;
  if (first) return *first;
  fail(
      SEMTUNE_COMPILE_FAILED,
      "NVRTC ({}) was not found: set CUDA_HOME or SEMTUNE_NVRTC_LIBRARY, or install NVIDIA's wheel "
      "of it",
      join(names));
}

}  // namespace semtune::core
