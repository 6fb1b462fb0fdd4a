#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <new>

#include "device/bindings.hpp"
#include "device/cpu_threads.hpp"
#include "device/host_allocations.hpp"
#include "device/host_library.hpp"
#include "support/host.hpp"

namespace semtune::core {
namespace {

constexpr std::align_val_t alignment{64};

std::string host_arch() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return "x86-64";
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq");
  return avx512 ? "x86-64-v4" : "x86-64-v3";
#elif defined(__aarch64__)
  return "aarch64";
#else
  return "generic";
#endif
}

// Runs a kernel's blocks on OpenMP threads.
class CpuModule final : public Module {
 public:
  CpuModule(const Binary& binary, const std::string& name, int threads)
      : library_(binary.code),
        kernel_(reinterpret_cast<Entry>(library_.symbol(name.c_str()))),
        threads_(threads) {}

  void run(const KernelArguments& arguments, std::int64_t blocks, void* /*stream*/) const override {
    share_among_threads(blocks, threads_,
                        [&](auto begin, auto end) { kernel_(&arguments, begin, end); });
  }

 private:
  using Entry = void (*)(const KernelArguments*, std::int64_t begin, std::int64_t end);
  HostLibrary library_;
  Entry kernel_;
  int threads_;
};

// Times work by the host's clock, since the CPU has no streams.
class CpuQueue final : public Queue {
 public:
  [[nodiscard]] void* stream() const override { return nullptr; }
  void mark() override { marks_.push_back(std::chrono::steady_clock::now()); }

  std::vector<double> intervals() override {
    std::vector<double> microseconds;
    for (std::size_t n = 1; n < marks_.size(); ++n) {
      microseconds.push_back(
          std::chrono::duration<double, std::micro>(marks_[n] - marks_[n - 1]).count());
    }
    marks_.clear();
    return microseconds;
  }

 private:
  std::vector<std::chrono::steady_clock::time_point> marks_;
};

// Presents the host's cores and memory as a device.
class CpuDevice final : public Device {
 public:
  CpuDevice()
      : info_{.target = target_named(host_arch()),
              .target_id = host_arch(),
              .model = cpu_model(),
              .compute_units = std::min(omp_get_max_threads(), omp_get_num_procs()),
              .last_level_cache_bytes = std::max(0L, sysconf(_SC_LEVEL3_CACHE_SIZE))} {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  [[nodiscard]] std::size_t free_bytes() const override { return available_host_bytes(); }

  [[nodiscard]] void* allocate(std::size_t bytes) const override {
    // Rounding a size near the limit up to the alignment would wrap.
    void* memory = bytes > PTRDIFF_MAX ? nullptr : operator new(bytes, alignment, std::nothrow);
    if (memory == nullptr) fail(SEMTUNE_NO_MEMORY, "cannot allocate {} bytes", bytes);
    note_host_allocation(memory, bytes);
    return memory;
  }

  void free(void* memory) const override {
    forget_host_allocation(memory);
    operator delete(memory, alignment);
  }

  [[nodiscard]] std::optional<std::size_t> bytes_from(const void* memory) const override {
    return host_bytes_from(memory);
  }

  [[nodiscard]] std::shared_ptr<void> allocate_on_host(std::size_t bytes) const override {
    return {allocate(bytes), [this](void* memory) { free(memory); }};
  }

  void copy(void* to, const void* from, std::size_t bytes, Direction /*direction*/,
            void* /*stream*/) const override {
    std::memcpy(to, from, bytes);
  }

  void fill(void* memory, std::uint8_t byte, std::size_t bytes, void* /*stream*/) const override {
    // The threads that will use the memory fill it, since a page lands on the NUMA node that first
    // touches it.
    share_among_threads(static_cast<std::int64_t>(bytes), info_.compute_units,
                        [&](auto begin, auto end) {
                          std::memset(static_cast<char*>(memory) + begin, byte, end - begin);
                        });
  }

  void synchronize(void* /*stream*/) const override {}

  [[nodiscard]] std::unique_ptr<Module> load(const Binary& binary, const std::string& name,
                                             const Schedule& /*schedule*/) const override {
    return std::make_unique<CpuModule>(binary, name, info_.compute_units);
  }

  [[nodiscard]] std::unique_ptr<Program> load_program(const Binary& /*binary*/,
                                                      std::size_t /*kernels*/) const override {
    fail(SEMTUNE_NO_DEVICE, "a kernel of your own needs a GPU");
  }

  [[nodiscard]] std::unique_ptr<Queue> make_queue() const override {
    return std::make_unique<CpuQueue>();
  }

 private:
  DeviceInfo info_;
};

}  // namespace

std::unique_ptr<Device> open_cpu() { return std::make_unique<CpuDevice>(); }

}  // namespace semtune::core
