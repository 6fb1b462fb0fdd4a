// Arrays of the mock Neko, in its precision and on its device.
#pragma once

#include "device/device.hpp"
#include "kinds/element/tensor.hpp"
#include "model/reals.hpp"
#include "support/random.hpp"

extern "C" [[gnu::visibility("default")]] void* glb_cmd_queue;

namespace hip_on_cpu {
struct Control;
}

namespace mock_neko {

using namespace semtune::core;

// Throws with this message unless the condition holds.
void require(bool condition, const std::string& fault);

// Owns the device and every array. There is one at a time, which `arrays()` gives.
class Arrays {
 public:
  // With MOCK_NEKO_ON_HOST set, the arrays lie in the host's memory, as on an MI300A.
  explicit Arrays(Precision real);

  const Precision precision;
  const std::unique_ptr<Device> device;

  [[nodiscard]] bool is_hip() const { return device->info().target.backend == Backend::hip; }
  [[nodiscard]] bool is_stand_in() const { return stand_in_ != nullptr; }
  [[nodiscard]] void* second_stream() const { return second_queue_->stream(); }

  // On a real GPU these cannot be known: the first is then true, and the second 0.
  [[nodiscard]] bool latest_launch_was_on(const void* stream) const;
  [[nodiscard]] long waits_of_adapter() const;

  void wait_for(void* stream);

  Values random(std::size_t size, double least = -1, double most = 1);

  void* with_bytes(const std::string& bytes);
  void* with(const Values& values) { return with_bytes(bytes(values)); }
  void free_all() { owned_.clear(); }

  // These convert between values and the mock's reals, on the host.
  [[nodiscard]] std::string bytes(const Values& values) const;
  [[nodiscard]] Values on_host(const void* reals, std::size_t size) const;

  void copy(void* to, const void* from, std::size_t bytes, Direction direction,
            void* stream = glb_cmd_queue);
  void write(void* array, const Values& values);
  Values read(const void* array, std::size_t size);

  template <class Value>
  std::vector<Value> read_as(const void* array, std::size_t size) {
    std::vector<Value> values(size);
    copy(static_cast<void*>(values.data()), array, size * sizeof(Value), Direction::to_host);
    return values;
  }

  void expect(const std::string& what, const Values& found, const Values& wanted) const;
  void expect(const std::string& what, const void* array, const Values& wanted);

 private:
  bool lie_on_host_;
  const hip_on_cpu::Control* stand_in_ = nullptr;
  long own_waits_ = 0;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Queue> second_queue_;
  std::vector<std::shared_ptr<void>> owned_;
  Random random_{1};
};

Arrays& arrays();

}  // namespace mock_neko
