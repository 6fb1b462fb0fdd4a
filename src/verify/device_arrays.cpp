#include "verify/device_arrays.hpp"

#include <algorithm>

namespace semtune::core {
namespace {

constexpr std::size_t guard_bytes = 4096;
constexpr std::uint8_t poison = 0xff;  // a NaN in either precision

bool is_poison(std::string_view bytes) {
  return bytes.find_first_not_of(static_cast<char>(poison)) == std::string_view::npos;
}

}  // namespace

DeviceArrays::DeviceArrays(const Device& device, Signature signature, const TestData& data,
                           TestSize size, int copies)
    : device_(device),
      data_(data),
      signature_(std::move(signature)),
      arrangement_(data.arrange(size.elements)),
      copies_(copies),
      queue_(device.make_queue()) {
  for (const Array& array : signature_.callers_arrays()) {
    const std::size_t lead = guard_bytes + (size.misaligned ? array.value_bytes() : 0);
    const std::size_t bytes = array.bytes_for(elements());
    const std::size_t stride = (lead + bytes + guard_bytes + 255) / 256 * 256;
    buffers_.push_back({allocate_on(device, stride * copies), lead, bytes, stride});
  }
  for (std::size_t array = 0; array < buffers_.size(); ++array) reset(array, copies);
  device.synchronize(queue_->stream());
}

DeviceArrays::~DeviceArrays() {
  try {
    device_.synchronize(queue_->stream());
  } catch (const std::exception&) {
    return;  // The device has failed, and the error that says so is on its way up.
  }
}

void DeviceArrays::fill_with_test_data(std::size_t array) {
  const Array& declared = signature_.arrays[array];
  char* const first = buffers_[array].memory.get() + buffers_[array].lead;
  const std::size_t bytes = buffers_[array].bytes;
  if (declared.access == Access::workspace) return device_.fill(first, 0, bytes, queue_->stream());
  const std::string& contents = data_.contents(array);
  if (contents.empty() || bytes == 0) return;
  device_.copy(first, contents.data(), std::min(contents.size(), bytes), Direction::to_device,
               queue_->stream());
  if (declared.extent.is_fixed()) return;
  for (const auto& [to, from, count] : arrangement_.copies()) {
    device_.copy(first + declared.offset_of(to), first + declared.offset_of(from),
                 declared.bytes_for(count), Direction::on_device, queue_->stream());
  }
}

void DeviceArrays::reset(std::size_t array, int copies) {
  char* const memory = buffers_[array].memory.get();
  const std::size_t stride = buffers_[array].stride;
  device_.fill(memory, poison, stride, queue_->stream());
  fill_with_test_data(array);
  const std::size_t bytes = stride * copies;
  for (std::size_t filled = stride; filled < bytes; filled *= 2) {
    device_.copy(memory + filled, memory, std::min(filled, bytes - filled), Direction::on_device,
                 queue_->stream());
  }
}

void DeviceArrays::launch(const Kernel& kernel, std::int64_t count) {
  std::array<void*, max_arrays> arrays{};
  for (std::size_t n = 0; n < buffers_.size(); ++n) {
    arrays[n] = buffers_[n].memory.get() + turn_ * buffers_[n].stride + buffers_[n].lead;
  }
  turn_ = (turn_ + 1) % copies_;
  kernel.launch(count, std::span(arrays).first(buffers_.size()), queue_->stream());
}

void DeviceArrays::run_once(const Kernel& kernel) {
  launch(kernel, elements());
  device_.synchronize(queue_->stream());
}

Verdict DeviceArrays::check(const Kernel& kernel) {
  const std::span<const Array> declared = signature_.outputs();
  for (std::size_t n = 0; n < declared.size(); ++n) reset(n, 1);
  turn_ = 0;
  launch(kernel, elements());
  // The caller zeroes a workspace only once, so the result that counts is the second.
  if (signature_.has(Access::workspace)) {
    for (std::size_t n = 0; n < declared.size(); ++n) {
      if (declared[n].access != Access::workspace) reset(n, 1);
    }
    turn_ = 0;
    launch(kernel, elements());
  }

  std::vector<std::string> copies(declared.size());
  std::vector<std::string_view> outputs;
  std::string hashes;
  for (std::size_t n = 0; n < declared.size(); ++n) {
    const auto& [memory, lead, bytes, stride] = buffers_[n];
    copies[n].resize(stride);
    device_.copy(copies[n].data(), memory.get(), stride, Direction::to_host, queue_->stream());
    device_.synchronize(queue_->stream());
    const std::string_view whole = copies[n];
    if (!is_poison(whole.substr(0, lead)) || !is_poison(whole.substr(lead + bytes))) {
      return {.fault = fmt::format("it writes outside {}", declared[n].name)};
    }
    outputs.push_back(whole.substr(lead, bytes));
    if (declared[n].access != Access::workspace) hashes += hash_of(outputs.back());
  }
  Verdict verdict = data_.judge(arrangement_, outputs);
  verdict.output_hash = hash_of(hashes);
  return verdict;
}

std::int64_t array_set_bytes(const Signature& signature, std::int64_t elements) {
  std::int64_t bytes = 0;
  for (const Array& array : signature.callers_arrays())
    bytes += array.bytes_for(elements) + 2 * guard_bytes + 256;
  return bytes;
}

}  // namespace semtune::core
