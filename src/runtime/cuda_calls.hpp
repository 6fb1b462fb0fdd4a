#pragma once

#include <cuda.h>

#include "runtime/shared_library.hpp"

namespace semtune::core {

// Lists the CUDA driver's calls. Its members match those of hip_calls.hpp, call for call.
struct CudaCalls {
  using Status = CUresult;
  using Pointer = CUdeviceptr;
  using Stream = CUstream;
  using Event = CUevent;
  using Module = CUmodule;
  using Function = CUfunction;
  static constexpr Status success = CUDA_SUCCESS;
  static constexpr Status out_of_memory = CUDA_ERROR_OUT_OF_MEMORY;
  static constexpr unsigned non_blocking_stream = CU_STREAM_NON_BLOCKING;
  static constexpr CUstreamCaptureMode relaxed_capture = CU_STREAM_CAPTURE_MODE_RELAXED;
  static constexpr CUstreamCaptureStatus not_capturing = CU_STREAM_CAPTURE_STATUS_NONE;
  static constexpr CUpointer_attribute buffer_id = CU_POINTER_ATTRIBUTE_BUFFER_ID;

  SharedLibrary library;

  SEMTUNE_BIND(allocate, cuMemAlloc);
  SEMTUNE_BIND(free, cuMemFree);
  SEMTUNE_BIND(allocate_on_host, cuMemHostAlloc);
  SEMTUNE_BIND(free_on_host, cuMemFreeHost);
  SEMTUNE_BIND(memory_info, cuMemGetInfo);
  SEMTUNE_BIND(pointer_attribute, cuPointerGetAttribute);
  SEMTUNE_BIND(copy_to_device, cuMemcpyHtoDAsync);
  SEMTUNE_BIND(copy_to_host, cuMemcpyDtoHAsync);
  SEMTUNE_BIND(copy_on_device, cuMemcpyDtoDAsync);
  SEMTUNE_BIND(fill, cuMemsetD8Async);
  SEMTUNE_BIND(create_stream, cuStreamCreate);
  SEMTUNE_BIND(destroy_stream, cuStreamDestroy);
  SEMTUNE_BIND(synchronize_stream, cuStreamSynchronize);
  SEMTUNE_BIND(exchange_capture_mode, cuThreadExchangeStreamCaptureMode);
  SEMTUNE_BIND(capture_status, cuStreamIsCapturing);
  SEMTUNE_BIND(create_event, cuEventCreate);
  SEMTUNE_BIND(destroy_event, cuEventDestroy);
  SEMTUNE_BIND(record_event, cuEventRecord);
  // This one is bound by its plain name, since the header of CUDA 13 renames it to one that drivers
  // before 12.8 lack.
  decltype(&cuEventElapsedTime) elapsed_time =
      library.symbol<decltype(&cuEventElapsedTime)>("cuEventElapsedTime");
  SEMTUNE_BIND(load_module, cuModuleLoadData);
  SEMTUNE_BIND(unload_module, cuModuleUnload);
  SEMTUNE_BIND(get_function, cuModuleGetFunction);
  SEMTUNE_BIND(get_symbol, cuModuleGetGlobal);
  SEMTUNE_BIND(launch, cuLaunchKernel);

  SEMTUNE_BIND(initialize, cuInit);
  SEMTUNE_BIND(driver_version, cuDriverGetVersion);
  SEMTUNE_BIND(get_device, cuDeviceGet);
  SEMTUNE_BIND(device_name, cuDeviceGetName);
  SEMTUNE_BIND(device_attribute, cuDeviceGetAttribute);
  SEMTUNE_BIND(retain_primary_context, cuDevicePrimaryCtxRetain);
  SEMTUNE_BIND(get_context, cuCtxGetCurrent);
  SEMTUNE_BIND(set_context, cuCtxSetCurrent);
  SEMTUNE_BIND(context_device, cuCtxGetDevice);
  SEMTUNE_BIND(set_function_attribute, cuFuncSetAttribute);
  SEMTUNE_BIND(error_name, cuGetErrorName);
};

}  // namespace semtune::core
