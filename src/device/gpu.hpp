// The one GPU back end. A Binding is a vendor's table of calls (runtime/), with the few things in
// which HIP and CUDA differ:
//   Place, current(), enter(place)   the device or context that calls go to
//   check(status, action)            throws; forget(status) drops a failure in a destructor
//   prepare(function, shared_bytes)  returns the dynamic share of those, for the library's kernels
//   timer_flags, finish(stream)      how to make an event for timing, and how to wait for a stream
//   bytes_from(memory), id_of(stream)   as in Device, for a stream that is not being captured
//   captures_launches                 whether a launch on a stream that is being captured is
//   recorded
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <optional>
#include <utility>

#include "device/device.hpp"
#include "support/host.hpp"
#include "support/process_lock.hpp"
#include "support/runtime_visit.hpp"

namespace semtune::core {

// Presents a GPU as a device, through one vendor's binding.
template <class Binding>
class GpuDevice final : public Device {
 public:
  GpuDevice(Binding binding, Binding::Place place, DeviceInfo info)
      : api_(std::move(binding)), place_(place), info_(std::move(info)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    call("query memory", api_.memory_info, &free, &total);
    // On an APU the driver gives what is left of its own quota, and does not count what the host's
    // allocations have taken of the same memory.
    return info_.shares_host_memory ? std::min(free, available_host_bytes()) : free;
  }

  [[nodiscard]] void* allocate(std::size_t bytes) const override {
    Pointer memory{};
    call("allocate memory", api_.allocate, &memory, bytes);
    // NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): CUDA's is an integer.
    return std::bit_cast<void*>(memory);
  }

  void free(void* memory) const override { release("free memory", api_.free, pointer(memory)); }

  // With no flags, both vendors map it into the device at the address that it has on the host.
  [[nodiscard]] std::shared_ptr<void> allocate_on_host(std::size_t bytes) const override {
    void* memory = nullptr;
    call("allocate memory on the host", api_.allocate_on_host, &memory, bytes, 0U);
    return owned(memory, api_.free_on_host);
  }

  [[nodiscard]] std::uint64_t allocation_id(const void* memory) const override {
    std::uint64_t id = 0;  // HIP may write only half of it
    api_.forget(api_.pointer_attribute(&id, Binding::buffer_id, pointer(memory)));
    return id;
  }

  [[nodiscard]] std::optional<std::size_t> bytes_from(const void* memory) const override {
    const Visit visit(*this);
    return api_.bytes_from(pointer(memory));
  }

  [[nodiscard]] std::optional<std::uint64_t> stream_id(void* stream) const override {
    if (stream == nullptr) return 0;
    const Visit visit(*this);
    if (is_being_captured(stream)) return std::nullopt;
    return api_.id_of(static_cast<Stream>(stream));
  }

  void copy(void* to, const void* from, std::size_t bytes, Direction direction,
            void* stream) const override {
    const auto on = static_cast<Stream>(stream);
    if (direction == Direction::to_device) {
      call("copy", api_.copy_to_device, pointer(to), const_cast<void*>(from), bytes, on);
    } else if (direction == Direction::to_host) {
      call("copy", api_.copy_to_host, to, pointer(from), bytes, on);
    } else {
      call("copy", api_.copy_on_device, pointer(to), pointer(from), bytes, on);
    }
  }

  void fill(void* memory, std::uint8_t byte, std::size_t bytes, void* stream) const override {
    call("fill memory", api_.fill, pointer(memory), byte, bytes, static_cast<Stream>(stream));
  }

  void synchronize(void* stream) const override {
    call("finish a stream", [&] { return api_.finish(static_cast<Stream>(stream)); });
  }

  [[nodiscard]] std::unique_ptr<Module> load(const Binary& binary, const std::string& name,
                                             const Schedule& schedule) const override {
    return std::make_unique<GpuModule>(*this, binary, name, schedule);
  }

  [[nodiscard]] std::unique_ptr<Program> load_program(const Binary& binary,
                                                      std::size_t kernels) const override {
    return std::make_unique<GpuProgram>(*this, binary, kernels);
  }

  [[nodiscard]] std::unique_ptr<Queue> make_queue() const override {
    return std::make_unique<GpuQueue>(*this);
  }

 private:
  using Pointer = Binding::Pointer;
  using Stream = Binding::Stream;
  using Event = Binding::Event;

  // NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): CUDA's is an integer.
  static Pointer pointer(const void* memory) { return std::bit_cast<Pointer>(memory); }

  // The default stream cannot be captured.
  [[nodiscard]] bool is_being_captured(void* stream) const {
    if (stream == nullptr) return false;
    auto status = Binding::not_capturing;
    api_.check(api_.capture_status(static_cast<Stream>(stream), &status), "ask about a stream");
    return status != Binding::not_capturing;
  }

  // Makes this device current for a while.
  class Visit {
   public:
    explicit Visit(const GpuDevice& device) : device_(device), home_(device.api_.current()) {
      if (away()) device_.api_.check(device_.api_.enter(device_.place_), "select the device");
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      if (away()) device_.api_.forget(device_.api_.enter(home_));
    }

   private:
    [[nodiscard]] bool away() const { return home_ != device_.place_; }
    RuntimeVisit in_runtime_;
    const GpuDevice& device_;
    Binding::Place home_;
  };

  template <class Function, class... Args>
  void call(const char* action, Function function, Args... args) const {
    const Visit visit(*this);
    call_here(action, function, args...);
  }

  // It is tried even if the device cannot be made current, which a release seldom needs.
  template <class Function, class Handle>
  void release(const char* action, Function function, Handle handle) const {
    std::optional<Visit> visit;
    try {
      visit.emplace(*this);
    } catch (const Error&) {
      visit.reset();
    }
    call_here(action, function, handle);
  }

  // Some calls would spoil a stream capture that the caller has under way, unless this thread's
  // capture mode is relaxed for them.
  template <class Function, class... Args>
  void call_here(const char* action, Function function, Args... args) const {
    auto mode = Binding::relaxed_capture;
    api_.check(api_.exchange_capture_mode(&mode), "set the capture mode");
    const auto status = function(args...);
    api_.forget(api_.exchange_capture_mode(&mode));
    api_.check(status, action);
  }

  // A failure here cannot be reported, and at exit the runtime is often gone already.
  template <class Handle>
  auto owned(Handle handle, Binding::Status (*destroy)(Handle)) const {
    return Owned<Handle>(handle, {this, destroy});
  }
  // Releases a handle on this device.
  template <class Handle>
  struct Destroy {
    const GpuDevice* device;
    Binding::Status (*destroy)(Handle);
    void operator()(Handle handle) const noexcept try {
      device->release("release", destroy, handle);
    } catch (const std::exception&) {
      return;
    }
  };
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Handle>>;

  // Owns a binary that is loaded on the GPU.
  class LoadedCode {
   public:
    LoadedCode(const GpuDevice& device, const Binary& binary)
        : device_(device), code_(binary.code) {
      typename Binding::Module loaded{};
      device.call("load a kernel", device.api_.load_module, &loaded, code_.data());
      module_ = device.owned(loaded, device.api_.unload_module);
    }

    [[nodiscard]] Binding::Function function(const std::string& name) const {
      typename Binding::Function found{};
      device_.call("find a kernel", device_.api_.get_function, &found, module_.get(), name.c_str());
      return found;
    }

    [[nodiscard]] std::span<char> symbol(const std::string& name) const {
      Pointer start{};
      std::size_t bytes = 0;
      device_.call("find a symbol", device_.api_.get_symbol, &start, &bytes, module_.get(),
                   name.c_str());
      // NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): CUDA's is an integer.
      return {std::bit_cast<char*>(start), bytes};
    }

   private:
    const GpuDevice& device_;
    std::string code_;  // HIP keeps pointers into the image
    Owned<typename Binding::Module> module_;
  };

  // The device must be current.
  void launch_here(Binding::Function function, const LaunchShape& shape, void** parameters,
                   void* stream) const {
    if (!api_.captures_launches && is_being_captured(stream)) {
      fail(SEMTUNE_RUNTIME_ERROR,
           "the stream is being captured, but ROCm before 5.3 would run the kernel at once and "
           "leave it out of the graph: use a newer ROCm, or no graph");
    }
    const auto& [grid, block, shared_bytes] = shape;
    api_.check(api_.launch(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                           shared_bytes, static_cast<Stream>(stream), parameters, nullptr),
               "launch a kernel");
  }

  // Launches one of the library's kernels.
  class GpuModule final : public Module {
   public:
    GpuModule(const GpuDevice& device, const Binary& binary, const std::string& name,
              const Schedule& schedule)
        : device_(device),
          code_(device, binary),
          function_(code_.function(name)),
          threads_(schedule.threads) {
      const Visit visit(device);
      dynamic_shared_bytes_ = device.api_.prepare(function_, schedule.shared_bytes);
    }

    void run(const KernelArguments& arguments, std::int64_t blocks, void* stream) const override {
      const Visit visit(device_);
      void* parameter = const_cast<KernelArguments*>(&arguments);
      device_.launch_here(
          function_,
          {{static_cast<unsigned>(blocks), 1, 1}, {threads_, 1, 1}, dynamic_shared_bytes_},
          &parameter, stream);
    }

   private:
    const GpuDevice& device_;
    LoadedCode code_;
    Binding::Function function_;
    unsigned threads_;
    unsigned dynamic_shared_bytes_ = 0;
  };

  // Launches a user's kernels.
  class GpuProgram final : public Program {
   public:
    GpuProgram(const GpuDevice& device, const Binary& binary, std::size_t kernels)
        : device_(device), code_(device, binary), shared_bytes_(kernels) {
      for (const std::string& name : binary.entries) {
        if (functions_.size() < kernels) {
          functions_.push_back(code_.function(name));
        } else {
          symbols_.push_back(code_.symbol(name));
        }
      }
    }

    void run(std::size_t kernel, const LaunchShape& shape, void** parameters,
             void* stream) const override {
      const Visit visit(device_);
      const auto function = functions_.at(kernel);
      if (shape.shared_bytes > shared_bytes_[kernel]) {
        // Two launches may share a function, and its limit must only ever grow.
        const ProcessLock lock;
        const unsigned bytes = std::max<unsigned>(shape.shared_bytes, shared_bytes_[kernel]);
        device_.api_.prepare(function, static_cast<int>(bytes));
        for (std::size_t n = 0; n < functions_.size(); ++n) {
          if (functions_[n] == function) shared_bytes_[n] = bytes;
        }
      }
      device_.launch_here(function, shape, parameters, stream);
    }

    void set_symbol(std::size_t symbol, const void* from, std::size_t bytes,
                    void* stream) const override {
      const std::span<char> place = symbols_.at(symbol);
      if (bytes > place.size())
        fail(SEMTUNE_BAD_ARGUMENT, "a symbol in constant memory has {} bytes, but its array has {}",
             place.size(), bytes);
      if (bytes > 0) device_.copy(place.data(), from, bytes, Direction::on_device, stream);
    }

   private:
    const GpuDevice& device_;
    LoadedCode code_;
    std::vector<typename Binding::Function> functions_;
    std::vector<std::span<char>> symbols_;
    mutable std::vector<std::atomic<unsigned>> shared_bytes_;  // that each function is prepared for
  };

  // Times the work on a private stream with events.
  class GpuQueue final : public Queue {
   public:
    explicit GpuQueue(const GpuDevice& device) : device_(device) {
      Stream created{};
      device.call("create a stream", device.api_.create_stream, &created,
                  Binding::non_blocking_stream);
      stream_ = device.owned(created, device.api_.destroy_stream);
    }

    [[nodiscard]] void* stream() const override { return stream_.get(); }

    void mark() override {
      const Binding& api = device_.api_;
      if (marks_ == events_.size()) {
        Event created{};
        device_.call("create an event", api.create_event, &created, api.timer_flags);
        events_.push_back(device_.owned(created, api.destroy_event));
      }
      device_.call("record an event", api.record_event, events_[marks_].get(), stream_.get());
      ++marks_;
    }

    std::vector<double> intervals() override {
      const std::size_t marks = std::exchange(marks_, 0);
      device_.synchronize(stream());
      std::vector<double> microseconds;
      for (std::size_t n = 1; n < marks; ++n) {
        float milliseconds = 0;
        device_.call("read the timer", device_.api_.elapsed_time, &milliseconds,
                     events_[n - 1].get(), events_[n].get());
        microseconds.push_back(1000.0 * milliseconds);
      }
      return microseconds;
    }

   private:
    const GpuDevice& device_;
    Owned<Stream> stream_;
    std::vector<Owned<Event>> events_;
    std::size_t marks_ = 0;
  };

  Binding api_;
  Binding::Place place_;
  DeviceInfo info_;
};

}  // namespace semtune::core
