#pragma once

#include <hip/hip_runtime_api.h>

#include "runtime/shared_library.hpp"

namespace semtune::core {

// Lists the HIP runtime's calls. Its members match those of cuda_calls.hpp, call for call.
struct HipCalls {
  using Status = hipError_t;
  using Pointer = hipDeviceptr_t;
  using Stream = hipStream_t;
  using Event = hipEvent_t;
  using Module = hipModule_t;
  using Function = hipFunction_t;
  static constexpr Status success = hipSuccess;
  static constexpr Status out_of_memory = hipErrorOutOfMemory;
  static constexpr unsigned non_blocking_stream = hipStreamNonBlocking;
  static constexpr hipStreamCaptureMode relaxed_capture = hipStreamCaptureModeRelaxed;
  static constexpr hipStreamCaptureStatus not_capturing = hipStreamCaptureStatusNone;
  static constexpr hipPointer_attribute buffer_id = HIP_POINTER_ATTRIBUTE_BUFFER_ID;

  SharedLibrary library;

  // The header overloads the two that allocate with templates.
  using Allocate = hipError_t (*)(void**, size_t);
  using AllocateOnHost = hipError_t (*)(void**, size_t, unsigned);
  Allocate allocate = library.symbol<Allocate>("hipMalloc");
  SEMTUNE_BIND(free, hipFree);
  AllocateOnHost allocate_on_host = library.symbol<AllocateOnHost>("hipHostMalloc");
  SEMTUNE_BIND(free_on_host, hipHostFree);
  SEMTUNE_BIND(memory_info, hipMemGetInfo);
  SEMTUNE_BIND(pointer_attribute, hipPointerGetAttribute);
  SEMTUNE_BIND(copy_to_device, hipMemcpyHtoDAsync);
  SEMTUNE_BIND(copy_to_host, hipMemcpyDtoHAsync);
  SEMTUNE_BIND(copy_on_device, hipMemcpyDtoDAsync);
  SEMTUNE_BIND(fill, hipMemsetD8Async);
  SEMTUNE_BIND(create_stream, hipStreamCreateWithFlags);
  SEMTUNE_BIND(destroy_stream, hipStreamDestroy);
  SEMTUNE_BIND(synchronize_stream, hipStreamSynchronize);
  SEMTUNE_BIND(exchange_capture_mode, hipThreadExchangeStreamCaptureMode);
  SEMTUNE_BIND(capture_status, hipStreamIsCapturing);
  SEMTUNE_BIND(create_event, hipEventCreateWithFlags);
  SEMTUNE_BIND(destroy_event, hipEventDestroy);
  SEMTUNE_BIND(record_event, hipEventRecord);
  SEMTUNE_BIND(elapsed_time, hipEventElapsedTime);
  SEMTUNE_BIND(load_module, hipModuleLoadData);
  SEMTUNE_BIND(unload_module, hipModuleUnload);
  SEMTUNE_BIND(get_function, hipModuleGetFunction);
  SEMTUNE_BIND(get_symbol, hipModuleGetGlobal);
  SEMTUNE_BIND(launch, hipModuleLaunchKernel);

  SEMTUNE_BIND(device_count, hipGetDeviceCount);
  SEMTUNE_BIND(get_device, hipGetDevice);
  SEMTUNE_BIND(set_device, hipSetDevice);
  SEMTUNE_BIND(device_properties, hipGetDeviceProperties);
  SEMTUNE_BIND(runtime_version, hipRuntimeGetVersion);
  SEMTUNE_BIND(address_range, hipMemGetAddressRange);
  SEMTUNE_BIND(error_name, hipGetErrorName);
  SEMTUNE_BIND(take_last_error, hipGetLastError);
};

}  // namespace semtune::core
