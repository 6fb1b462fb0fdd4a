#include "verify/rig.hpp"

#include <algorithm>

namespace semtune::core {
namespace {

constexpr std::size_t guard_bytes = 4096;
constexpr std::uint8_t poison = 0xff;  // a NaN in either precision

bool is_poison(std::string_view bytes) {
  return bytes.find_first_not_of(static_cast<char>(poison)) == std::string_view::npos;
}

}  // namespace

void Rig::Free::operator()(char* memory) const noexcept try {
  device->free(memory);
} catch (const std::exception&) {
  return;  // the device has failed, and the error that says so is on its way up
}

Rig::Rig(const Device& device, const Problem& problem, const Sample& sample, std::int64_t elements,
         int copies)
    : device_(device),
      sample_(sample),
      outputs_(problem.op.outputs),
      elements_(elements),
      copies_(copies),
      queue_(device.make_queue()) {
  for (const Footprint& footprint : problem.footprints()) {
    const std::size_t bytes = footprint.size(elements);
    const std::size_t stride = (bytes + 2 * guard_bytes + 255) / 256 * 256;
    buffers_.push_back(
        {{static_cast<char*>(device.allocate(stride * copies)), {&device}}, bytes, stride});
  }
  for (std::size_t array = 0; array < buffers_.size(); ++array) reset(array, copies);
  device.synchronize(queue_->stream());
}

Rig::~Rig() {
  try {
    device_.synchronize(queue_->stream());
  } catch (const std::exception&) {
    return;  // as in Free
  }
}

void Rig::repeat(char* memory, std::size_t filled, std::size_t bytes) {
  for (; filled < bytes; filled *= 2) {
    device_.copy(memory + filled, memory, std::min(filled, bytes - filled), Direction::on_device,
                 queue_->stream());
  }
}

void Rig::reset(std::size_t array, int copies) {
  const auto& [memory, bytes, stride] = buffers_[array];
  device_.fill(memory.get(), poison, stride, queue_->stream());
  const std::string& contents = sample_.contents(array);
  if (const std::size_t first = std::min(contents.size(), bytes); first > 0) {
    device_.copy(memory.get() + guard_bytes, contents.data(), first, Direction::to_device,
                 queue_->stream());
    repeat(memory.get() + guard_bytes, first, bytes);
  }
  repeat(memory.get(), stride, stride * copies);
}

void Rig::launch(const Kernel& kernel, std::int64_t count) {
  std::array<void*, max_arrays> arrays{};
  for (std::size_t n = 0; n < buffers_.size(); ++n) {
    arrays[n] = buffers_[n].memory.get() + turn_ * buffers_[n].stride + guard_bytes;
  }
  turn_ = (turn_ + 1) % copies_;
  kernel.launch(count, std::span(arrays).first(buffers_.size()), queue_->stream());
}

Verdict Rig::check(const Kernel& kernel) {
  for (std::size_t n = 0; n < outputs_.size(); ++n) reset(n, 1);
  turn_ = 0;
  launch(kernel, elements_);

  std::vector<std::string> copies(outputs_.size());
  std::vector<std::string_view> outputs;
  std::string hashes;
  for (std::size_t n = 0; n < outputs_.size(); ++n) {
    const auto& [memory, bytes, stride] = buffers_[n];
    copies[n].resize(stride);
    device_.copy(copies[n].data(), memory.get(), stride, Direction::to_host, queue_->stream());
    device_.synchronize(queue_->stream());
    const std::string_view whole = copies[n];
    if (!is_poison(whole.substr(0, guard_bytes)) || !is_poison(whole.substr(guard_bytes + bytes))) {
      return {.fault = fmt::format("it writes outside {}", outputs_[n].name)};
    }
    outputs.push_back(whole.substr(guard_bytes, bytes));
    hashes += hash_of(outputs.back());
  }
  Verdict verdict = sample_.judge(elements_, outputs);
  verdict.output_hash = hash_of(hashes);
  return verdict;
}

std::int64_t bytes_moved(const Problem& problem, std::int64_t elements) {
  std::int64_t bytes = 0;
  for (const Footprint& footprint : problem.footprints()) bytes += footprint.size(elements);
  return bytes;
}

int copies_for(const DeviceInfo& device, std::int64_t bytes) {
  constexpr std::int64_t most = 1024;
  return static_cast<int>(std::min(most, 1 + 3 * device.last_level_cache_bytes / bytes));
}

}  // namespace semtune::core
