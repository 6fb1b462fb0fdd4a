#include "device/select.hpp"

#include "device/device.hpp"
#include "runtime/vendor_libraries.hpp"

#if SEMTUNE_WITH_HIP
#include "runtime/hip_calls.hpp"
#endif
#if SEMTUNE_WITH_CUDA
#include "runtime/cuda_calls.hpp"
#endif

namespace semtune::core {
namespace {

std::optional<SharedLibrary> runtime_that_loads(Backend backend) try {
  return find_runtime(backend);
} catch (const Error&) {
  return std::nullopt;
}

// Returns whether the runtime has a GPU.
bool select_with([[maybe_unused]] Backend backend, [[maybe_unused]] const SharedLibrary& library,
                 [[maybe_unused]] int number) {
  int count = 0;
  bool selected = false;
#if SEMTUNE_WITH_HIP
  if (backend == Backend::hip) {
    const HipCalls hip{library};
    if (hip.device_count(&count) != hipSuccess || count == 0) return false;
    selected = hip.set_device(number % count) == hipSuccess;
  }
#endif
#if SEMTUNE_WITH_CUDA
  if (backend == Backend::cuda) {
    const CudaCalls cuda{library};
    SEMTUNE_BIND(device_count, cuDeviceGetCount);
    if (cuda.initialize(0) != CUDA_SUCCESS || device_count(&count) != CUDA_SUCCESS || count == 0)
      return false;
    CUdevice device = 0;
    CUcontext context = nullptr;
    selected = cuda.get_device(&device, number % count) == CUDA_SUCCESS &&
               cuda.retain_primary_context(&context, device) == CUDA_SUCCESS &&
               cuda.set_context(context) == CUDA_SUCCESS;
  }
#endif
  if (count > 0 && !selected) {
    fail(SEMTUNE_NO_DEVICE, "this task cannot use its {} device, number {} of {}", name_of(backend),
         number % count, count);
  }
  return selected;
}

}  // namespace

void select_gpu(Backend backend, int number) {
  for (const Backend built : built_backends()) {
    if (built == Backend::cpu || (backend != Backend::automatic && backend != built)) continue;
    const std::optional<SharedLibrary> runtime = runtime_that_loads(built);
    if (runtime && select_with(built, *runtime, number)) return;
  }
}

}  // namespace semtune::core
