#include "verify/device_arrays.hpp"

#include <algorithm>

#include "verify/layouts.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t guard_bytes = 4096;

}  // namespace

DeviceArrays::DeviceArrays(const Device& device, const Signature& signature, const TestData& data,
                           TestSize size, int copies)
    : device_(device),
      data_for_size_(data.for_size(size)),
      data_(data_for_size_ ? *data_for_size_ : data),
      signature_(data_.binding() != nullptr ? data_.binding()->signature
                                            : signature.with_list_length(size.listed_vectors)),
      arrangement_(data_.arrange(size.elements)),
      tables_(make_tables()),
      copies_(copies),
      queue_(device.make_queue()) {
  for (const ArraySpec& array : signature_.callers_arrays())
    buffers_.push_back(make_buffer(array, size.misaligned));
  for (int k = 0; signature_.list && k < size.listed_vectors; ++k)
    listed_vectors_.push_back(make_buffer(signature_.list->vector, size.misaligned && k % 2 == 1));
  if (signature_.sums_to_nodes())
    unsummed_ = allocate_on(device, 1 + signature_.unsummed_bytes(elements()));
  for (std::size_t array = 0; array < signature_.outputs().size(); ++array) reset(array, copies);
  fill_inputs(copies);
  device.synchronize(queue_->stream());
}

DeviceArrays::~DeviceArrays() {
  try {
    device_.synchronize(queue_->stream());
  } catch (const std::exception&) {
    return;  // The device has failed, and the error that says so is on its way up.
  }
}

PlanArrays DeviceArrays::make_tables() const {
  return {device_,
          data_.binding() != nullptr ? data_.binding()->tables : std::vector<IndexTable>()};
}

DeviceArrays::Buffer DeviceArrays::make_buffer(const ArraySpec& array, bool misaligned) const {
  const std::size_t lead = guard_bytes + (misaligned ? array.value_bytes() : 0);
  const std::size_t bytes = array.bytes_for(elements());
  const std::size_t stride = (lead + bytes + guard_bytes + 255) / 256 * 256;
  return {allocate_on(device_, stride * copies_), lead, bytes, stride};
}

void DeviceArrays::fill_inputs(int copies) {
  for (std::size_t array = signature_.outputs().size(); array < buffers_.size(); ++array)
    reset(array, copies);
  if (signature_.list && !listed_vectors_.empty()) fill_list(*signature_.list, copies);
}

void DeviceArrays::fill_list(const VectorList& list, int copies) {
  for (int k = 0; const Buffer& vector : listed_vectors_)
    fill(vector, list.vector, data_.listed_vector(k++), copies);
  for (int copy = 0; copy < copies; ++copy) {
    std::vector<char*> pointers;
    pointers.reserve(listed_vectors_.size());
    for (const Buffer& vector : listed_vectors_) pointers.push_back(vector.values(copy));
    const Buffer& table = buffers_[list.pointers];
    device_.copy(table.values(copy), static_cast<const void*>(pointers.data()), table.bytes,
                 Direction::to_device, queue_->stream());
    device_.synchronize(queue_->stream());
  }
}

// Components that lie apart are filled one after another.
void DeviceArrays::fill_values(char* values, const ArraySpec& array, std::string_view contents) {
  void* const stream = queue_->stream();
  const std::int64_t count = array.places_for(elements());
  const std::int64_t given =
      std::min(count, std::ssize(contents) / array.components() / array.value_bytes());
  if (given == 0) return;
  const std::string in_layout = array.is_one_run() ? "" : laid_out(array, contents, given);
  if (!array.is_one_run()) contents = in_layout;
  const int parts = array.has_components_apart() ? array.components() : 1;
  const auto bytes_of_part = [&](std::int64_t places) {
    return (array.position(places - 1, array.components() / parts - 1, 0) + 1) *
           array.value_bytes();
  };
  for (int part = 0; part < parts; ++part) {
    char* const first = values + array.position(0, part, count) * array.value_bytes();
    device_.copy(first, &contents[part * bytes_of_part(given)], bytes_of_part(given),
                 Direction::to_device, stream);
    for (const auto& [to, from, copied] : arrangement_.copies()) {
      if (array.extent.is_fixed() || given == count) break;
      device_.copy(first + array.offset_of(to), first + array.offset_of(from),
                   bytes_of_part(array.places_for(copied)), Direction::on_device, stream);
    }
  }
  if (!in_layout.empty()) device_.synchronize(stream);
}

void DeviceArrays::fill(const Buffer& buffer, const ArraySpec& array, std::string_view contents,
                        int copies) {
  void* const stream = queue_->stream();
  char* const memory = buffer.memory.get();
  char* const first = buffer.values(0);
  device_.fill(memory, poison, buffer.stride, stream);
  if (array.role == Role::workspace) device_.fill(first, 0, buffer.bytes, stream);
  fill_values(first, array, contents);
  const std::size_t bytes = buffer.stride * copies;
  for (std::size_t filled = buffer.stride; filled < bytes; filled *= 2) {
    device_.copy(memory + filled, memory, std::min(filled, bytes - filled), Direction::on_device,
                 stream);
  }
}

void DeviceArrays::reset(std::size_t array, int copies) {
  fill(buffers_[array], signature_.arrays[array], data_.contents(array), copies);
}

void DeviceArrays::launch(const LoadedKernel& kernel, std::optional<std::int64_t> count) {
  may_be_spoilt_ = true;
  std::array<void*, max_arrays> arrays{};
  for (std::size_t n = 0; n < buffers_.size(); ++n) {
    arrays[n] = signature_.arrays[n].is_on_host() ? const_cast<char*>(data_.contents(n).data())
                                                  : buffers_[n].values(turn_);
  }
  turn_ = (turn_ + 1) % copies_;
  std::size_t given = buffers_.size();
  for (void* const table : tables_.pointers()) arrays[given++] = table;
  dynamic_cast<const Kernel&>(kernel).launch(
      count.value_or(data_.binding() != nullptr ? data_.binding()->count : elements()),
      std::span(arrays).first(given), queue_->stream(), {}, {&signature_, unsummed_.get()});
}

std::string DeviceArrays::run_and_fetch(const LoadedKernel& kernel,
                                        std::vector<std::string>& outputs) {
  const std::span<const ArraySpec> declared = signature_.outputs();
  for (std::size_t n = 0; n < declared.size(); ++n) reset(n, 1);
  if (unsummed_)
    device_.fill(unsummed_.get(), poison, signature_.unsummed_bytes(elements()), queue_->stream());
  turn_ = 0;
  launch(kernel, std::nullopt);
  for (std::size_t n = 0; n < declared.size(); ++n) {
    const auto& [memory, lead, bytes, stride] = buffers_[n];
    std::string& copy = outputs.emplace_back(stride, '\0');
    device_.copy(copy.data(), memory.get(), stride, Direction::to_host, queue_->stream());
    device_.synchronize(queue_->stream());
    const std::string_view whole = copy;
    if (!is_poison(whole.substr(0, lead)) || !is_poison(whole.substr(lead + bytes)))
      return fmt::format("it writes outside {}", declared[n].name);
    copy.resize(lead + bytes);
    copy.erase(0, lead);
    std::optional<std::string> values =
        interleaved(declared[n], std::move(copy), declared[n].places_for(elements()));
    if (!values) return fmt::format("it writes between the values of {}", declared[n].name);
    copy = std::move(*values);
    // A plan zeroes it only once.
    if (declared[n].role == Role::workspace && copy.find_first_not_of('\0') != std::string::npos)
      return "it does not leave the workspace as it found it";
  }
  return {};
}

Verdict DeviceArrays::check(const LoadedKernel& kernel) {
  if (may_be_spoilt_) {
    device_.synchronize(queue_->stream());
    tables_ = make_tables();
    fill_inputs(1);
  }
  std::vector<std::string> outputs;
  std::string fault = run_and_fetch(kernel, outputs);
  std::string hashes;
  for (std::size_t n = 0; n < outputs.size(); ++n) {
    if (signature_.arrays[n].role != Role::workspace) hashes += hash_of(outputs[n]);
  }
  if (const std::unique_ptr<TestData> twin = fault.empty() ? data_.twin() : nullptr)
    fault = DeviceArrays(device_, signature_, *twin, {elements()}).run_and_fetch(kernel, outputs);
  if (!fault.empty()) return {.fault = fault};
  Verdict verdict = data_.judge(arrangement_, {outputs.begin(), outputs.end()});
  verdict.output_hash = hash_of(hashes);
  may_be_spoilt_ = !verdict.ok();
  return verdict;
}

std::int64_t DeviceArrays::bytes_moved() const {
  std::int64_t bytes = signature_.bytes_moved(elements());
  for (const Buffer& vector : listed_vectors_) bytes += static_cast<std::int64_t>(vector.bytes);
  return bytes;
}

std::unique_ptr<TestArrays> make_test_arrays(const Device& device, const Signature& signature,
                                             const TestData& data, TestSize size, int copies) {
  if (auto own = data.make_arrays(device, size, copies)) return own;
  return std::make_unique<DeviceArrays>(device, signature, data, size, copies);
}

std::int64_t array_set_bytes(const Signature& signature, TestSize size) {
  const auto bytes_of_buffer = [&](const ArraySpec& array) -> std::int64_t {
    return array.bytes_for(size.elements) + 2 * guard_bytes + 256;
  };
  const Signature sized = signature.with_list_length(size.listed_vectors);
  std::int64_t bytes = sized.list ? size.listed_vectors * bytes_of_buffer(sized.list->vector) : 0;
  for (const ArraySpec& array : sized.callers_arrays()) bytes += bytes_of_buffer(array);
  return bytes + sized.unsummed_bytes(size.elements);
}

}  // namespace semtune::core
