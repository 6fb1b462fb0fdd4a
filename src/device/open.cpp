#include "device/bindings.hpp"
#include "runtime/vendor_libraries.hpp"
#include "support/runtime_visit.hpp"

namespace semtune::core {
namespace {

constexpr std::array gpu_backends{Backend::hip, Backend::cuda};

std::unique_ptr<Device> open_gpu(Backend backend, const std::optional<SharedLibrary>& runtime) {
  if (!runtime) return nullptr;
  const RuntimeVisit in_runtime;
#if SEMTUNE_WITH_HIP
  if (backend == Backend::hip) return open_hip(*runtime);
#endif
#if SEMTUNE_WITH_CUDA
  if (backend == Backend::cuda) return open_cuda(*runtime);
#endif
  // This must not fall back to the CPU, since the caller may be about to pass device pointers.
  fail(SEMTUNE_NO_DEVICE,
       "the process uses {}, but semtune was built without its {} binding: rebuild it with the "
       "headers installed, or set backend=cpu",
       runtime->path().string(), name_of(backend));
}

bool is_built(Backend backend) {
  constexpr std::array<int, 2> built{SEMTUNE_WITH_HIP, SEMTUNE_WITH_CUDA};
  return built[backend == Backend::hip ? 0 : 1] != 0;
}

// A runtime that cannot be loaded may be hiding a GPU, so it rules out the CPU. It does not rule
// out the other vendor's GPU.
std::unique_ptr<Device> open_installed() {
  std::string failure;
  for (const Backend backend : gpu_backends) {
    std::optional<SharedLibrary> runtime;
    try {
      if (is_built(backend)) runtime = find_runtime(backend);
    } catch (const Error& error) {
      if (failure.empty()) failure = error.what();
    }
    if (auto device = open_gpu(backend, runtime)) return device;
  }
  if (!failure.empty())
    fail(SEMTUNE_RUNTIME_ERROR, "{}; to do without it, set backend=cpu", failure);
  return open_cpu();
}

std::unique_ptr<Device> open_automatically() {
  std::unique_ptr<Device> chosen;
  for (const Backend backend : gpu_backends) {
    auto device = open_gpu(backend, runtime_in_use(backend));
    if (device && chosen) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "the process has loaded both HIP and CUDA, each with a device: set backend to one");
    }
    if (device) chosen = std::move(device);
  }
  return chosen ? std::move(chosen) : open_installed();
}

}  // namespace

std::unique_ptr<Device> open_device(Backend backend) {
  if (backend == Backend::automatic) return open_automatically();
  if (backend == Backend::cpu) return open_cpu();
  if (!is_built(backend)) {
    fail(SEMTUNE_NO_DEVICE, "semtune was built without its {} binding", name_of(backend));
  }
  const auto runtime = find_runtime(backend);
  auto device = open_gpu(backend, runtime);
  if (!device) {
    fail(SEMTUNE_NO_DEVICE, "there is no {} device: {}", name_of(backend),
         runtime ? runtime->path().string() + " finds none" : "its library was not found");
  }
  return device;
}

std::vector<Backend> built_backends() {
  std::vector<Backend> backends;
  for (const Backend backend : gpu_backends) {
    if (is_built(backend)) backends.push_back(backend);
  }
  backends.push_back(Backend::cpu);
  return backends;
}

}  // namespace semtune::core
