// A GPU or the CPU. Every call throws an Error on failure, and leaves the caller's current device
// and context as they were.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "device/arguments.hpp"
#include "model/kernel.hpp"
#include "model/target.hpp"

namespace semtune::core {

// This is the base of all that a device hands out. It is never copied, and must not outlive the
// device.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

// Runs a binary that has been loaded.
class Module : public Resource {
 public:
  virtual void run(const KernelArguments& arguments, std::int64_t blocks, void* stream) const = 0;
};

// Sizes one launch of a user's kernel.
struct LaunchShape {
  std::array<unsigned, 3> grid{1, 1, 1};
  std::array<unsigned, 3> block{1, 1, 1};
  unsigned shared_bytes = 0;
};

// Runs the kernels of a user's binary, which take any parameters.
class Program : public Resource {
 public:
  virtual void run(std::size_t kernel, const LaunchShape& shape, void** parameters,
                   void* stream) const = 0;
  // Copies from the device's memory, in the stream's order.
  virtual void set_symbol(std::size_t symbol, const void* from, std::size_t bytes,
                          void* stream) const = 0;
};

// Owns a private stream, and times the work on it.
class Queue : public Resource {
 public:
  [[nodiscard]] virtual void* stream() const = 0;
  // Notes the time at which the work so far ends.
  virtual void mark() = 0;
  // Waits, and gives the microseconds between neighbouring marks since the last call.
  virtual std::vector<double> intervals() = 0;
};

enum class Direction : std::uint8_t { to_device, to_host, on_device };

// Gives access to the memory, the kernels and the streams of one GPU, or of the CPU.
class Device : public Resource {
 public:
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;

  [[nodiscard]] virtual void* allocate(std::size_t bytes) const = 0;
  virtual void free(void* memory) const = 0;
  // Gives memory of the host that kernels can write. The host sees their values once the stream is
  // synchronised. It must not outlive the device.
  [[nodiscard]] virtual std::shared_ptr<void> allocate_on_host(std::size_t bytes) const = 0;
  // Tells an allocation from an earlier one at its address. 0 if the runtime does not know it.
  [[nodiscard]] virtual std::uint64_t allocation_id(const void* /*memory*/) const { return 0; }
  // The bytes from here to the end of the allocation, if the runtime knows the address.
  [[nodiscard]] virtual std::optional<std::size_t> bytes_from(const void* memory) const = 0;
  // Work that is launched with the same number runs in order. There is none for a stream that is
  // being captured, whose work may run anywhere, or for one that the runtime cannot tell apart.
  [[nodiscard]] virtual std::optional<std::uint64_t> stream_id(void* /*stream*/) const {
    return {};
  }
  // These two are done once the stream is synchronised.
  virtual void copy(void* to, const void* from, std::size_t bytes, Direction direction,
                    void* stream) const = 0;
  virtual void fill(void* memory, std::uint8_t byte, std::size_t bytes, void* stream) const = 0;
  virtual void synchronize(void* stream) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Module> load(const Binary& binary, const std::string& name,
                                                     const Schedule& schedule) const = 0;
  // The first so many of the binary's entries are kernels, and the rest are symbols.
  [[nodiscard]] virtual std::unique_ptr<Program> load_program(const Binary& binary,
                                                              std::size_t kernels) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Queue> make_queue() const = 0;
};

// The back end's current device. Throws SEMTUNE_NO_DEVICE if it has none.
std::unique_ptr<Device> open_device(Backend backend);

// The back ends of this build, in the order that `auto` tries them.
std::vector<Backend> built_backends();

}  // namespace semtune::core
