#include "runtime/vendor_libraries.hpp"

#include <unistd.h>

#include "runtime/python_packages.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

// Any small library will do, since nothing is called in it.
fs::path library_at(const fs::path& file) {
  fs::create_directories(file.parent_path());
  fs::copy_file(fs::path(FILE_FAULTS_LIBRARY), file);
  return file;
}

void write_python(const fs::path& file, const std::string& path) {
  write_file(file, fmt::format("#!/bin/sh\nprintf '\\n%s\\n' '{}'\n", path));
  fs::permissions(file, fs::perms::owner_all);
}

// This host may have a toolkit, which then counts as one that does not know the GPU.
fs::path nvrtc_in(const Sandbox& box, int driver_version) {
  const auto is_ours = [&](const core::SharedLibrary& library) {
    return library.path().string().starts_with(box.path("").string());
  };
  return core::find_nvrtc(driver_version, getpid(), is_ours).path();
}

}  // namespace

TEST_CASE("NVRTC is found in NVIDIA's wheels, in the release that the driver loads") {
  Sandbox box;
  box.set("SEMTUNE_NVRTC_LIBRARY", "");
  const fs::path packages = box.path("an env/site-packages");
  const fs::path newer = library_at(packages / "nvidia/cu13/lib/libnvrtc.so.13");
  const fs::path older = library_at(packages / "nvidia/cuda_nvrtc/lib/libnvrtc.so.12");
  box.set("PATH", box.path("bin"));
  write_python(box.path("bin/python3"), packages);
  CHECK(nvrtc_in(box, 13000) == newer);
  CHECK(nvrtc_in(box, 12080) == older);
}

TEST_CASE("HIP is found in AMD's wheels, beside the package semtune in a folder of any name") {
  const Sandbox box;
  const fs::path runtime = library_at(box.path("target/_rocm_sdk_core/lib/libamdhip64.so.6"));
  CHECK(!core::hip_among_packages());
  write_file(box.path("target/semtune/__init__.py"), "");
  core::SharedLibrary::open(library_at(box.path("target/semtune/lib/libsemtune.so.0")));
  CHECK(core::hip_among_packages().value_or(core::SharedLibrary::open("libm.so.6")).path() ==
        runtime);
}

TEST_CASE("The packages of a process are those from which it has loaded a library") {
  const Sandbox box;
  core::SharedLibrary::open(library_at(box.path("an env/site-packages/torch/lib/libc10.so")));
  core::SharedLibrary::open(library_at(box.path("target/nvidia/cublas/lib/libcublas.so.12")));
  const std::vector<fs::path> folders = core::package_folders_in_use({}, getpid());
  CHECK(std::ranges::count(folders, box.path("an env/site-packages")) == 1);
  CHECK(std::ranges::count(folders, box.path("target")) == 1);
}

TEST_CASE("The worker of the Python package looks beside it, and asks its own Python") {
  const Sandbox box;
  const fs::path packages = box.path("venv/lib/python3.12/site-packages");
  const fs::path worker = packages / "semtune/libexec/semtune-worker";
  CHECK(core::package_folders_in_use(worker, 0).empty());
  write_file(packages / "semtune/__init__.py", "");
  CHECK(core::package_folders_in_use(worker, 0) == std::vector{packages});
  write_python(box.path("venv/bin/python3.12"), "/system/site-packages");
  CHECK(core::package_folders_of_python(worker) == std::vector<fs::path>{"/system/site-packages"});
}

}  // namespace semtune::test
