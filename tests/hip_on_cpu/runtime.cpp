// HIP's calls for devices, memory, streams and events. Work is done at once, in the calling thread.
#include <chrono>
#include <cstring>
#include <new>
#include <utility>

#include "machine.hpp"
#include "support/text.hpp"

using namespace hip_on_cpu;

namespace {

constexpr std::align_val_t alignment{256};
using Time = std::chrono::steady_clock::time_point;

int device_count() { return static_cast<int>(setting("HIP_ON_CPU_DEVICES", 1)); }

template <class Value>
hipError_t answer(Value* where, Value value) {
  return call(Kind::plain, [&] {
    *where = value;
    return hipSuccess;
  });
}

hipError_t copy(void* to, const void* from, size_t bytes, bool to_device, bool from_device) {
  return call(Kind::plain, [&] {
    const auto symbol = machine().symbols.find(static_cast<char*>(to));
    const bool is_symbol = symbol != machine().symbols.end() && bytes <= symbol->second;
    if ((is_symbol || machine().holds(to, bytes)) != to_device ||
        machine().holds(from, bytes) != from_device) {
      return hipErrorInvalidValue;
    }
    std::memcpy(to, from, bytes);
    return hipSuccess;
  });
}

// Streams and events are both a time: that of the last record.
template <class Handle>
hipError_t make(Handle* handle) {
  *handle = reinterpret_cast<Handle>(new Time);
  ++machine().control.live_objects;
  return hipSuccess;
}

hipError_t destroy(void* handle) {
  return call(Kind::release, [&] {
    delete static_cast<Time*>(handle);
    --machine().control.live_objects;
    return hipSuccess;
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
hipError_t hipGetDeviceCount(int* count) {
  return call(Kind::plain, [&] {
    *count = device_count();
    return *count > 0 ? hipSuccess : hipErrorNoDevice;
  });
}

hipError_t hipGetDevice(int* device) { return answer(device, this_thread().device); }

hipError_t hipSetDevice(int device) {
  if (device < 0 || device >= device_count())
    return this_thread().last_error = hipErrorInvalidDevice;
  return answer(&this_thread().device, device);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int /*device*/) {
  hipDeviceProp_t ours{};
  const std::string name = semtune::core::environment("HIP_ON_CPU_NAME");
  (name.empty() ? "HIP on the CPU" : name).copy(ours.name, sizeof(ours.name) - 1);
  target_id().copy(ours.gcnArchName, sizeof(ours.gcnArchName) - 1);
  ours.warpSize = processor().wave_size;
  ours.multiProcessorCount = 2;
  ours.l2CacheSize = 1 << 20;
  return answer(properties, ours);
}

hipError_t hipRuntimeGetVersion(int* number) { return answer(number, version()); }

hipError_t hipGetLastError() { return std::exchange(this_thread().last_error, hipSuccess); }

const char* hipGetErrorName(hipError_t error) {
  thread_local std::string name;
  name = error == hipErrorOutOfMemory ? "hipErrorOutOfMemory" : "hipError " + std::to_string(error);
  return name.c_str();
}

hipError_t hipMalloc(void** memory, size_t bytes) {
  return call(Kind::unsafe, [&] {
    if (bytes > machine().free_bytes()) return hipErrorOutOfMemory;
    *memory = std::memset(operator new(bytes, alignment), 0x7f, bytes);
    machine().allocations[static_cast<char*>(*memory)] = bytes;
    machine().ids[*memory] = machine().control.calls;
    ++machine().control.live_objects;
    return hipSuccess;
  });
}

hipError_t hipFree(void* memory) {
  return call(Kind::release, [&] {
    if (machine().allocations.erase(static_cast<char*>(memory)) == 0) return hipErrorInvalidValue;
    machine().ids.erase(memory);
    operator delete(memory, alignment);
    --machine().control.live_objects;
    return hipSuccess;
  });
}

hipError_t hipHostMalloc(void** memory, size_t bytes, unsigned /*flags*/) {
  return call(Kind::unsafe, [&] {
    *memory = std::memset(operator new(bytes, alignment), 0x7f, bytes);
    ++machine().control.live_objects;
    return hipSuccess;
  });
}

hipError_t hipHostFree(void* memory) {
  return call(Kind::release, [&] {
    operator delete(memory, alignment);
    --machine().control.live_objects;
    return hipSuccess;
  });
}

hipError_t hipPointerGetAttribute(void* data, hipPointer_attribute attribute,
                                  hipDeviceptr_t memory) {
  return call(Kind::plain, [&] {
    if (attribute != HIP_POINTER_ATTRIBUTE_BUFFER_ID || !machine().holds(memory, 1))
      return hipErrorInvalidValue;
    *static_cast<std::uint32_t*>(data) = std::prev(machine().ids.upper_bound(memory))->second;
    return hipSuccess;
  });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* bytes, hipDeviceptr_t memory) {
  return call(Kind::plain, [&] {
    if (!machine().holds(memory, 1)) return hipErrorNotFound;
    const auto& [first, size] =
        *std::prev(machine().allocations.upper_bound(static_cast<char*>(memory)));
    *start = const_cast<char*>(first);
    *bytes = size;
    return hipSuccess;
  });
}

hipError_t hipMemGetInfo(size_t* free, size_t* total) {
  return call(Kind::plain, [&] {
    *free = machine().free_bytes();
    *total = setting("HIP_ON_CPU_MEMORY", 1 << 30);
    return hipSuccess;
  });
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, void* from, size_t bytes, hipStream_t /*stream*/) {
  return copy(to, from, bytes, true, false);
}

hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t bytes, hipStream_t /*stream*/) {
  return copy(to, from, bytes, false, true);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes,
                              hipStream_t /*stream*/) {
  return copy(to, from, bytes, true, true);
}

hipError_t hipMemsetD8Async(hipDeviceptr_t memory, unsigned char value, size_t bytes,
                            hipStream_t /*stream*/) {
  return call(Kind::plain, [&] {
    if (!machine().holds(memory, bytes)) return hipErrorInvalidValue;
    std::memset(memory, value, bytes);
    return hipSuccess;
  });
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
  return call(Kind::plain, [&] { return make(stream); });
}
hipError_t hipStreamDestroy(hipStream_t stream) { return destroy(stream); }

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return call(Kind::unsafe, [&] {
    if (machine().faulted) return hipErrorLaunchFailure;
    ++machine().control.waits;
    Capture& capture = machine().capture;
    if (capture.stream == nullptr) return hipSuccess;
    if (stream != nullptr && stream != capture.stream) {
      // ROCm 5.5 to 6.0 refuse this in any capture mode, and leave the capture whole.
      const bool refuses = version() >= 50500000 && version() < 60100000;
      return refuses ? hipErrorStreamCaptureUnsupported : hipSuccess;
    }
    capture.spoilt = true;
    return hipErrorStreamCaptureUnsupported;
  });
}

// It only swaps a value of the thread's, and cannot fail.
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
  std::swap(*mode, this_thread().capture_mode);
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  // hipEventDisableSystemFence came with ROCm 5.6.
  if ((flags & 0x20000000U) != 0 && version() < 50600000) return hipErrorInvalidValue;
  return call(Kind::plain, [&] {
    machine().control.last_event_flags = flags;
    return make(event);
  });
}

hipError_t hipEventQuery(hipEvent_t /*event*/) {
  return call(Kind::plain, [] { return machine().faulted ? hipErrorLaunchFailure : hipSuccess; });
}

hipError_t hipEventDestroy(hipEvent_t event) { return destroy(event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t /*stream*/) {
  return answer(reinterpret_cast<Time*>(event), std::chrono::steady_clock::now());
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  const std::chrono::duration<float, std::milli> elapsed =
      *reinterpret_cast<Time*>(stop) - *reinterpret_cast<Time*>(start);
  // The clock runs fast, so that a tuning spends its budgets in the fewest launches.
  return answer(milliseconds, 16 * elapsed.count());
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
