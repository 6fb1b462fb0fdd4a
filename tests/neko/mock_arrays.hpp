// Arrays of the mock Neko, in its precision and on its device.
#pragma once

#include <deque>

#include "device/allocation.hpp"
#include "kinds/element/tensor.hpp"
#include "model/reals.hpp"
#include "support/random.hpp"

extern "C" [[gnu::visibility("default")]] void* glb_cmd_queue;

namespace mock_neko {

using namespace semtune::core;

// Owns the device and every array, until the driver ends.
class Arrays {
 public:
  explicit Arrays(Precision real)
      : precision(real), device(open_device(Backend::automatic)), queue_(device->make_queue()) {
    glb_cmd_queue = queue_->stream();
    current = this;
  }
  Arrays(const Arrays&) = delete;
  Arrays& operator=(const Arrays&) = delete;
  ~Arrays() { current = nullptr; }

  static inline Arrays* current = nullptr;
  const Precision precision;
  const std::unique_ptr<Device> device;

  [[nodiscard]] bool is_hip() const { return device->info().target.backend == Backend::hip; }

  Values random(std::size_t size, double least = -1, double most = 1) {
    Values values(size);
    for (double& value : values) value = rounded(random_.between(least, most), precision);
    return values;
  }

  void* with_bytes(const std::string& bytes) {
    void* array = owned_.emplace_back(allocate_on(*device, bytes.size())).get();
    copy(array, bytes.data(), bytes.size(), Direction::to_device);
    return array;
  }
  void* with(const Values& values) {
    return with_bytes(bytes_of({&values[0], values.size()}, precision));
  }

  void write(void* array, const Values& values) const {
    const std::string bytes = bytes_of({&values[0], values.size()}, precision);
    copy(array, bytes.data(), bytes.size(), Direction::to_device);
  }

  template <class Value>
  std::vector<Value> read_as(const void* array, std::size_t size) const {
    std::vector<Value> values(size);
    copy(static_cast<void*>(values.data()), array, size * sizeof(Value), Direction::to_host);
    return values;
  }

  [[nodiscard]] Values read(const void* array, std::size_t size) const {
    const std::vector<char> bytes = read_as<char>(array, size * real_bytes(precision));
    Values values(size);
    for (std::size_t n = 0; n < size; ++n)
      values[n] = real_at({bytes.data(), bytes.size()}, n, precision);
    return values;
  }

  void expect(const std::string& what, const Values& found, const Values& wanted) const {
    const double tolerance = (precision == Precision::f64 ? 1e-11 : 2e-4) * std::abs(wanted).max();
    for (std::size_t n = 0; n < wanted.size(); ++n) {
      if (std::abs(found[n] - wanted[n]) <= tolerance) continue;
      throw std::runtime_error(
          fmt::format("{}: value {} is {}, not {}", what, n, found[n], wanted[n]));
    }
  }
  void expect(const std::string& what, const void* array, const Values& wanted) const {
    expect(what, read(array, wanted.size()), wanted);
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes, Direction direction) const {
    device->copy(to, from, bytes, direction, glb_cmd_queue);
    device->synchronize(glb_cmd_queue);
  }

  std::unique_ptr<Queue> queue_;
  std::deque<Allocation> owned_;
  Random random_{1};
};

}  // namespace mock_neko
