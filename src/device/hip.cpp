#include "device/bindings.hpp"
#include "device/gpu.hpp"
#include "runtime/hip_calls.hpp"

namespace semtune::core {
namespace {

struct HipBinding : HipCalls {
  using Place = int;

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

  static unsigned prepare(Function /*function*/, const LaunchShape& /*shape*/) { return 0; }
};

// The Infinity Cache sits behind the L2, and the runtime does not report it.
std::int64_t last_level_cache_bytes(const Target& target, const hipDeviceProp_t& properties) {
  const bool cdna3_on = target.arch.starts_with("gfx94") || target.arch.starts_with("gfx95");
  if (cdna3_on) return std::int64_t{256} << 20U;
  return target.wave_size == 32 ? 128 << 20 : properties.l2CacheSize;
}

}  // namespace

std::unique_ptr<Device> open_hip(const SharedLibrary& runtime) {
  const HipBinding api{{runtime}};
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
                  .location = fmt::format("{}:{}:{}", properties.pciDomainID, properties.pciBusID,
                                          properties.pciDeviceID),
                  .runtime_library = runtime.path()};
  info.last_level_cache_bytes = last_level_cache_bytes(info.target, properties);
  api.check(api.runtime_version(&info.runtime_version), "give its version");
  if (properties.warpSize != info.target.wave_size) {
    fail(SEMTUNE_RUNTIME_ERROR, "{} runs waves of {} lanes, but its kernels are built for {}",
         info.target_id, properties.warpSize, info.target.wave_size);
  }
  return std::make_unique<GpuDevice<HipBinding>>(api, device, info);
}

}  // namespace semtune::core
