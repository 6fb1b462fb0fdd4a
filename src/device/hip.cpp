#include <thread>

#include "device/bindings.hpp"
#include "device/gpu.hpp"
#include "runtime/hip_calls.hpp"

namespace semtune::core {
namespace {

// Adapts the HIP runtime to GpuDevice.
struct HipBinding : HipCalls {
  using Place = int;

  unsigned timer_flags = hipEventDefault;
  bool captures_launches = true;

  // HIP keeps a thread's last error, where the caller would take ours for its own.
  void forget(Status status) const {
    if (status != success) static_cast<void>(take_last_error());
  }

  void check(Status status, const char* action) const {
    if (status == success) return;
    forget(status);
    fail(status == out_of_memory ? SEMTUNE_NO_MEMORY : SEMTUNE_RUNTIME_ERROR, "HIP cannot {}: {}",
         action, error_name(status));
  }

  [[nodiscard]] Place current() const {
    int device = 0;
    check(get_device(&device), "name the current device");
    return device;
  }

  [[nodiscard]] Status enter(Place device) const { return set_device(device); }

  // hipStreamDestroy waits for the stream's work, so a handle is as good as a number. The handle
  // hipStreamPerThread stands for many streams.
  [[nodiscard]] static std::optional<std::uint64_t> id_of(Stream stream) {
    if (stream == hipStreamPerThread) return std::nullopt;
    return reinterpret_cast<std::uintptr_t>(stream);
  }

  [[nodiscard]] std::optional<std::size_t> bytes_from(Pointer memory) const {
    Pointer start = nullptr;
    std::size_t size = 0;
    const Status status = address_range(&start, &size, memory);
    forget(status);
    const auto offset =
        reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(start);
    if (status != success || offset >= size) return std::nullopt;
    return size - offset;
  }

  static unsigned prepare(Function /*function*/, int /*shared_bytes*/) { return 0; }

  // While any stream is being captured, ROCm 5.5 to 6.0 refuse to wait for any other, whatever this
  // thread's capture mode is. The refusal leaves the capture whole, and they do let an event be
  // polled.
  [[nodiscard]] Status finish(Stream stream) const {
    Status status = synchronize_stream(stream);
    if (status != hipErrorStreamCaptureUnsupported || stream == nullptr) return status;
    forget(status);
    const auto query_event = library.symbol<decltype(&hipEventQuery)>("hipEventQuery");
    Event done = nullptr;
    if (status = create_event(&done, hipEventDisableTiming); status != success) return status;
    for (status = record_event(done, stream); status == success; std::this_thread::yield()) {
      status = query_event(done);
      if (status != hipErrorNotReady) break;
      forget(std::exchange(status, success));
    }
    forget(destroy_event(done));
    return status;
  }
};

// By default each event makes the device write its caches back, which slows the kernel that is
// timed next. hipEventDisableSystemFence stops that. ROCm before 5.6 refuses the flag, and its
// headers lack the name.
unsigned timer_flags_for(int runtime_version) {
  constexpr unsigned disable_system_fence = 0x20000000;
  constexpr int rocm_5_6 = 50600000;
  return runtime_version >= rocm_5_6 ? disable_system_fence : hipEventDefault;
}

// ROCm fills `integrated` in only from 6.2 on.
bool is_apu(const hipDeviceProp_t& properties) {
  return properties.integrated != 0 ||
         std::string_view(properties.name).find("MI300A") != std::string_view::npos;
}

// The Infinity Cache sits behind the L2, and the runtime does not report it.
std::int64_t last_level_cache_bytes(const Target& target, const hipDeviceProp_t& properties) {
  const bool cdna3_on = target.arch.starts_with("gfx94") || target.arch.starts_with("gfx95");
  if (cdna3_on) return std::int64_t{256} << 20U;
  return target.wave_size == 32 ? 128 << 20 : properties.l2CacheSize;
}

}  // namespace

std::unique_ptr<Device> open_hip(const SharedLibrary& runtime) {
  HipBinding api{{runtime}};
  int count = 0;
  const hipError_t status = api.device_count(&count);
  if (status == hipErrorNoDevice || (status == hipSuccess && count == 0)) {
    api.forget(status);
    return nullptr;
  }
  api.check(status, "count its devices");

  const int device = api.current();
  hipDeviceProp_t properties{};
  api.check(api.device_properties(&properties, device), "describe the device");
  DeviceInfo info{.target = target_named(properties.gcnArchName),
                  .target_id = properties.gcnArchName,
                  .model = properties.name,
                  .compute_units = properties.multiProcessorCount,
                  .shares_host_memory = is_apu(properties),
                  .ordinal = device,
                  .location = fmt::format("{}:{}:{}", properties.pciDomainID, properties.pciBusID,
                                          properties.pciDeviceID),
                  .runtime_library = runtime.path()};
  info.last_level_cache_bytes = last_level_cache_bytes(info.target, properties);
  api.check(api.runtime_version(&info.runtime_version), "give its version");
  api.timer_flags = timer_flags_for(info.runtime_version);
  constexpr int rocm_5_3 = 50300000;
  api.captures_launches = info.runtime_version >= rocm_5_3;
  if (properties.warpSize != info.target.wave_size) {
    fail(SEMTUNE_RUNTIME_ERROR, "{} runs waves of {} lanes, but its kernels are built for {}",
         info.target_id, properties.warpSize, info.target.wave_size);
  }
  return std::make_unique<GpuDevice<HipBinding>>(api, device, info);
}

}  // namespace semtune::core
