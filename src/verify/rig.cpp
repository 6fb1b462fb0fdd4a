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

Rig::Rig(const Device& device, const Problem& problem, const Sample& sample, Case size, int copies)
    : device_(device),
      sample_(sample),
      outputs_(problem.op.outputs),
      elements_(size.elements),
      copies_(copies),
      queue_(device.make_queue()) {
  for (const Footprint& footprint : problem.footprints()) {
    const std::size_t lead = guard_bytes + (size.misaligned ? footprint.value_bytes : 0);
    const std::size_t bytes = footprint.size(elements_);
    const std::size_t stride = (lead + bytes + guard_bytes + 255) / 256 * 256;
    buffers_.push_back({allocate_on(device, stride * copies), lead, bytes, stride});
  }
  for (std::size_t array = 0; array < buffers_.size(); ++array) reset(array, copies);
  device.synchronize(queue_->stream());
}

Rig::~Rig() {
  try {
    device_.synchronize(queue_->stream());
  } catch (const std::exception&) {
    return;  // as in FreeOn
  }
}

void Rig::repeat(char* memory, std::size_t filled, std::size_t bytes) {
  for (; filled < bytes; filled *= 2) {
    device_.copy(memory + filled, memory, std::min(filled, bytes - filled), Direction::on_device,
                 queue_->stream());
  }
}

void Rig::reset(std::size_t array, int copies) {
  const auto& [memory, lead, bytes, stride] = buffers_[array];
  device_.fill(memory.get(), poison, stride, queue_->stream());
  const std::string& contents = sample_.contents(array);
  if (const std::size_t first = std::min(contents.size(), bytes); first > 0) {
    device_.copy(memory.get() + lead, contents.data(), first, Direction::to_device,
                 queue_->stream());
    repeat(memory.get() + lead, first, bytes);
  }
  repeat(memory.get(), stride, stride * copies);
}

void Rig::launch(const Kernel& kernel, std::int64_t count) {
  std::array<void*, max_arrays> arrays{};
  for (std::size_t n = 0; n < buffers_.size(); ++n) {
    arrays[n] = buffers_[n].memory.get() + turn_ * buffers_[n].stride + buffers_[n].lead;
  }
  turn_ = (turn_ + 1) % copies_;
  kernel.launch(count, std::span(arrays).first(buffers_.size()), queue_->stream());
}

void Rig::run_once(const Kernel& kernel) {
  launch(kernel, elements_);
  device_.synchronize(queue_->stream());
}

Verdict Rig::check(const Kernel& kernel) {
  for (std::size_t n = 0; n < outputs_.size(); ++n) reset(n, 1);
  turn_ = 0;
  launch(kernel, elements_);
  // The caller zeroes a workspace only once, so the result that counts is the second.
  if (outputs_.back().content == Content::workspace) {
    reset(0, 1);
    turn_ = 0;
    launch(kernel, elements_);
  }

  std::vector<std::string> copies(outputs_.size());
  std::vector<std::string_view> outputs;
  std::string hashes;
  for (std::size_t n = 0; n < outputs_.size(); ++n) {
    const auto& [memory, lead, bytes, stride] = buffers_[n];
    copies[n].resize(stride);
    device_.copy(copies[n].data(), memory.get(), stride, Direction::to_host, queue_->stream());
    device_.synchronize(queue_->stream());
    const std::string_view whole = copies[n];
    if (!is_poison(whole.substr(0, lead)) || !is_poison(whole.substr(lead + bytes))) {
      return {.fault = fmt::format("it writes outside {}", outputs_[n].name)};
    }
    outputs.push_back(whole.substr(lead, bytes));
    if (outputs_[n].content != Content::workspace) hashes += hash_of(outputs.back());
  }
  Verdict verdict = sample_.judge(elements_, outputs);
  verdict.output_hash = hash_of(hashes);
  return verdict;
}

Checker::Checker(const Device& device, const Problem& problem, const Sample& sample)
    : device_(device) {
  for (const Case& size : sample.cases()) rigs_.emplace_back(device, problem, sample, size);
}

Verdict Checker::check(const Kernel& kernel) {
  Verdict all;
  for (Rig& rig : rigs_) {
    Verdict verdict = rig.check(kernel);
    if (!verdict.ok()) return verdict;
    all.error = std::max(all.error, verdict.error);
    all.output_hash = hash_of(all.output_hash + verdict.output_hash);
  }
  return all;
}

void Checker::synchronize() {
  for (Rig& rig : rigs_) device_.synchronize(rig.queue().stream());
}

std::int64_t bytes_moved(const Problem& problem, std::int64_t elements) {
  const std::vector<Footprint> footprints = problem.footprints();
  const std::vector<Array> arrays = problem.op.arrays();
  std::int64_t bytes = 0;
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    if (arrays[n].content == Content::workspace) continue;
    bytes += (arrays[n].in_place ? 2 : 1) * footprints[n].size(elements);
  }
  return bytes;
}

std::int64_t rig_bytes(const Problem& problem, std::int64_t elements) {
  std::int64_t bytes = 0;
  for (const Footprint& footprint : problem.footprints())
    bytes += footprint.size(elements) + 2 * guard_bytes + 256;
  return bytes;
}

int copies_for(const DeviceInfo& device, std::int64_t bytes) {
  constexpr std::int64_t most = 1024;
  return static_cast<int>(std::min(most, 1 + 3 * device.last_level_cache_bytes / bytes));
}

}  // namespace semtune::core
