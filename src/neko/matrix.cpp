#include "neko/matrix.hpp"

#include <cstring>

#include "model/reals.hpp"
#include "support/file.hpp"

namespace semtune::neko {
namespace {

// The system's write fails on an address that a plain read would crash on.
bool host_can_read(const void* memory, std::size_t bytes) try {
  core::File::in_memory({static_cast<const char*>(memory), bytes});
  return true;
} catch (const core::Error&) {
  return false;
}

}  // namespace

MatrixCopy::MatrixCopy(const core::Device& device, const void* memory, std::size_t bytes,
                       void* stream)
    : memory_(memory) {
  if (memory == nullptr) return;
  allocation_ = device.allocation_id(memory);
  // HIP refuses a copy "from the device" whose source it has not allocated.
  on_host_ = allocation_ == 0 && host_can_read(memory, bytes);
  bytes_.resize(bytes);
  if (!on_host_) device.copy(bytes_.data(), memory, bytes, core::Direction::to_host, stream);
  device.synchronize(stream);
  if (on_host_) std::memcpy(bytes_.data(), memory, bytes);
}

bool MatrixCopy::is_current(const core::Device& device) const {
  if (memory_ == nullptr) return true;
  if (device.allocation_id(memory_) != allocation_) return false;
  return on_host_ ? std::memcmp(memory_, bytes_.data(), bytes_.size()) == 0 : allocation_ != 0;
}

core::Values MatrixCopy::values(core::Precision precision) const {
  core::Values values(bytes_.size() / core::real_bytes(precision));
  for (std::size_t n = 0; n < values.size(); ++n) values[n] = core::real_at(bytes_, n, precision);
  return values;
}

bool agree(const core::Values& a, const core::Values& b, core::Precision precision) {
  const double tolerance = (precision == core::Precision::f64 ? 1e-11 : 1e-4) * std::abs(a).max();
  return std::ranges::all_of(core::Values(std::abs(a - b)),
                             [&](double miss) { return miss <= tolerance; });
}

}  // namespace semtune::neko
