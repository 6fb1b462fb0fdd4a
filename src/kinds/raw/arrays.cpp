#include "kinds/raw/arrays.hpp"

#include "kinds/raw/long_arrays.hpp"

namespace semtune::core {

namespace {

// What is read past an input is a NaN, with other bits than an output's that is not written. Each
// other array has a small number of its own around it, so that neither a copy nor a sum leaves that
// as it was.
std::string guard_of(const KernelArgument& argument, std::size_t place, std::size_t bytes) {
  std::string guard(bytes, static_cast<char>(0x3f - place % 32));
  const bool is_input = argument.access == Access::read || argument.access == Access::constant;
  for (std::size_t n = 0; is_input && n < bytes; ++n) guard[n] = n % 2 == 0 ? '\xf8' : '\x7f';
  return guard;
}

}  // namespace

RawArrays::RawArrays(const Device& device, const RawCase& test, int copies)
    : device_(device), test_(test), copies_(copies), queue_(device.make_queue()) {
  for (std::size_t n = 0; n < test.inputs.size(); ++n) {
    const KernelArgument& argument = test.kernel->arguments[n];
    if (!argument.count) continue;
    const std::string& values = test.inputs[n];
    const std::size_t stride = (values.size() + 255) / 256 * 256 + 2 * raw_guard_bytes;
    buffers_.push_back({n,
                        stride,
                        allocate_on(device, stride * copies),
                        {nullptr, {nullptr}},
                        guard_of(argument, n, stride - raw_guard_bytes - values.size())});
    upload(buffers_.back(), copies);
    if (argument.access != Access::in_place || values.empty()) continue;
    buffers_.back().original = allocate_on(device, values.size());
    device.copy(buffers_.back().original.get(), values.data(), values.size(), Direction::to_device,
                queue_->stream());
  }
  device.synchronize(queue_->stream());
}

RawArrays::~RawArrays() {
  try {
    device_.synchronize(queue_->stream());
  } catch (const std::exception&) {
    return;  // The device has failed, and the error that says so is on its way up.
  }
}

void RawArrays::upload(const Buffer& buffer, int copies) {
  void* const stream = queue_->stream();
  const std::string& values = test_.inputs[buffer.argument];
  char* const memory = buffer.memory.get();
  device_.copy(memory, buffer.guard.data(), raw_guard_bytes, Direction::to_device, stream);
  device_.copy(memory + raw_guard_bytes + values.size(), buffer.guard.data(), buffer.guard.size(),
               Direction::to_device, stream);
  if (!values.empty())
    device_.copy(memory + raw_guard_bytes, values.data(), values.size(), Direction::to_device,
                 stream);
  for (int copy = 1; copy < copies; ++copy)
    device_.copy(memory + copy * buffer.stride, memory, buffer.stride, Direction::on_device,
                 stream);
}

bool RawArrays::needs_restoring() const {
  return std::ranges::any_of(buffers_,
                             [](const Buffer& buffer) { return buffer.original != nullptr; });
}

void RawArrays::restore() {
  for (const Buffer& buffer : buffers_) {
    if (!buffer.original) continue;
    device_.copy(buffer.memory.get() + turn_ * buffer.stride + raw_guard_bytes,
                 buffer.original.get(), test_.inputs[buffer.argument].size(), Direction::on_device,
                 queue_->stream());
  }
}

void RawArrays::launch(const LoadedKernel& kernel, std::optional<std::int64_t> /*count*/) {
  std::vector<void*> arguments;
  auto buffer = buffers_.begin();
  for (const std::size_t n : test_.kernel->callers_arguments()) {
    if (test_.kernel->arguments[n].count) {
      arguments.push_back(buffer->memory.get() + turn_ * buffer->stride + raw_guard_bytes);
      ++buffer;
    } else {
      arguments.push_back(const_cast<char*>(test_.inputs[n].data()));
    }
  }
  turn_ = (turn_ + 1) % copies_;
  dynamic_cast<const RawKernel&>(kernel).launch(test_.sizes, arguments, {}, queue_->stream());
}

std::string RawArrays::run_and_read(const LoadedKernel& kernel, const OutputReader& read) {
  void* const stream = queue_->stream();
  if (!on_host_)
    on_host_ =
        device_.allocate_on_host(std::ranges::max_element(buffers_, {}, &Buffer::stride)->stride);
  turn_ = 0;
  restore();
  for (const Buffer& buffer : buffers_) {
    const Access access = test_.kernel->arguments[buffer.argument].access;
    const std::string& first = test_.inputs[buffer.argument];
    if ((access == Access::write || access == Access::scratch) && !first.empty())
      device_.fill(buffer.memory.get() + raw_guard_bytes, first.front(), first.size(), stream);
  }
  launch(kernel, std::nullopt);
  std::string fault;
  for (const Buffer& buffer : buffers_) {
    const KernelArgument& argument = test_.kernel->arguments[buffer.argument];
    const std::string& first = test_.inputs[buffer.argument];
    device_.copy(on_host_.get(), buffer.memory.get(), buffer.stride, Direction::to_host, stream);
    device_.synchronize(stream);
    const std::string_view whole(static_cast<const char*>(on_host_.get()), buffer.stride);
    const std::string_view values = whole.substr(raw_guard_bytes, first.size());
    if (!buffer.guard.starts_with(whole.substr(0, raw_guard_bytes)) ||
        !whole.ends_with(buffer.guard)) {
      fault = fmt::format("it writes outside {}", argument.name);
    } else if (argument.is_compared()) {
      read(buffer.argument, values);
    } else if (argument.access != Access::scratch && !have_same_bytes(values, first)) {
      fault = fmt::format("it writes to {}, which it should only read", argument.name);
    }
  }
  // The next kernel must not find what this one has spoilt.
  for (const Buffer& buffer : buffers_) {
    if (!fault.empty()) upload(buffer, 1);
  }
  return fault;
}

Verdict RawArrays::check(const LoadedKernel& kernel) {
  if (dynamic_cast<const RawKernel&>(kernel).broken_rule(test_.sizes) != nullptr) return {};
  Verdict verdict;
  const std::string stray =
      run_and_read(kernel, [&](std::size_t argument, std::string_view values) {
        test_.judge(argument, values, verdict);
        verdict.output_hash = hash_of(verdict.output_hash + hash_of_pieces(values));
      });
  if (!stray.empty()) verdict.fault = stray;
  if (!verdict.ok() && !test_.sizes.empty())
    verdict.fault += ", with " + sizes_text(*test_.kernel, test_.sizes);
  return verdict;
}

Words RawArrays::outputs_of(const LoadedKernel& kernel, const std::string& name) {
  Words outputs(test_.inputs.size());
  const std::string stray =
      run_and_read(kernel, [&](std::size_t n, std::string_view values) { outputs[n] = values; });
  if (!stray.empty()) fail(SEMTUNE_VERIFY_FAILED, "{} is at fault: {}", name, stray);
  return outputs;
}

std::int64_t RawArrays::bytes_moved() const {
  std::int64_t bytes = 0;
  for (const Buffer& buffer : buffers_)
    bytes += (buffer.original ? 2 : 1) * std::ssize(test_.inputs[buffer.argument]);
  return bytes;
}

}  // namespace semtune::core
