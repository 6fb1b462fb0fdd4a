#include "device/bindings.hpp"
#include "device/gpu.hpp"
#include "runtime/cuda_calls.hpp"

namespace semtune::core {
namespace {

// Adapts the CUDA driver to GpuDevice.
struct CudaBinding : CudaCalls {
  using Place = CUcontext;

  static constexpr unsigned timer_flags = CU_EVENT_DEFAULT;

  static constexpr bool captures_launches = true;

  // It came with CUDA 12.
  CUresult (*get_stream_id)(CUstream, unsigned long long*) = nullptr;

  // A handle will not do, since a stream that is destroyed may still be at work when a new one gets
  // its handle.
  [[nodiscard]] std::optional<std::uint64_t> id_of(Stream stream) const {
    if (get_stream_id == nullptr) return std::nullopt;
    unsigned long long id = 0;
    check(get_stream_id(stream, &id), "ask about a stream");
    return id + 1;  // The default stream has 0.
  }

  // For memory that is mapped in pieces, these attributes give the whole range that is reserved.
  [[nodiscard]] std::optional<std::size_t> bytes_from(Pointer memory) const {
    Pointer start = 0;
    std::size_t size = 0;
    if (pointer_attribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, memory) != success ||
        pointer_attribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, memory) != success ||
        memory - start >= size)
      return std::nullopt;
    return size - (memory - start);
  }

  [[nodiscard]] Status finish(Stream stream) const { return synchronize_stream(stream); }

  // The driver API keeps no last error.
  static void forget(Status /*status*/) {}

  void check(Status status, const char* action) const {
    if (status == success) return;
    const char* name = nullptr;
    error_name(status, &name);
    fail(status == out_of_memory ? SEMTUNE_NO_MEMORY : SEMTUNE_RUNTIME_ERROR, "CUDA cannot {}: {}",
         action, name != nullptr ? name : std::to_string(status));
  }

  [[nodiscard]] Place current() const {
    CUcontext context = nullptr;
    check(get_context(&context), "name the current context");
    return context;
  }

  [[nodiscard]] Status enter(Place context) const { return set_context(context); }

  // NOLINTNEXTLINE(modernize-use-nodiscard): a launch of a user's kernel has its own figure.
  unsigned prepare(Function function, int shared_bytes) const {
    check(set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 shared_bytes),
          "reserve shared memory");
    return shared_bytes;
  }
};

DeviceInfo describe(const CudaBinding& api, CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    api.check(api.device_attribute(&value, which, device), "describe the device");
    return value;
  };
  std::array<char, 256> name{};
  api.check(api.device_name(name.data(), name.size() - 1, device), "name the device");
  const std::string arch =
      fmt::format("sm_{}{}", attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                  attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  DeviceInfo info{.target = target_named(arch),
                  .target_id = arch,
                  .model = name.data(),
                  .compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                  .last_level_cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
                  .ordinal = device,
                  .location = fmt::format("{}:{}:{}", attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                                          attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                                          attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)),
                  .runtime_library = api.library.path()};
  api.check(api.driver_version(&info.runtime_version), "give its version");
  return info;
}

}  // namespace

std::unique_ptr<Device> open_cuda(const SharedLibrary& driver) {
  CudaBinding api{{driver}};
  if (driver.has("cuStreamGetId"))
    api.get_stream_id = driver.symbol<decltype(api.get_stream_id)>("cuStreamGetId");
  const CUresult status = api.initialize(0);
  if (status == CUDA_ERROR_NO_DEVICE || status == CUDA_ERROR_STUB_LIBRARY) return nullptr;
  api.check(status, "start");

  CUcontext context = api.current();
  CUdevice device = 0;
  if (context != nullptr) {
    api.check(api.context_device(&device), "name the current device");
  } else {
    // The context that the CUDA runtime would make. Like the runtime we never release it, since
    // the caller's memory may live in it.
    api.check(api.get_device(&device, 0), "open device 0");
    api.check(api.retain_primary_context(&context, device), "make a context");
  }
  return std::make_unique<GpuDevice<CudaBinding>>(api, context, describe(api, device));
}

}  // namespace semtune::core
