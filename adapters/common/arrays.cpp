#include "common/arrays.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace semtune::adapter {
namespace {

// The system's write fails on an address that a plain read would crash on.
bool host_can_read(const void* memory) {
  const int file = memfd_create("semtune", MFD_CLOEXEC);
  // A sanitizer would look at the address in the library's own write.
  const bool can_read = syscall(SYS_write, file, memory, 1) == 1;
  close(file);
  return can_read;
}

}  // namespace

Values values_of(const void* reals, std::size_t count, Precision precision) {
  if (precision == Precision::f64) return {static_cast<const double*>(reals), count};
  Values values(count);
  std::copy_n(static_cast<const float*>(reals), count, std::begin(values));
  return values;
}

void store_reals(const Values& values, void* reals, Precision precision) {
  if (precision == Precision::f64) {
    std::ranges::copy(values, static_cast<double*>(reals));
  } else {
    std::ranges::copy(values, static_cast<float*>(reals));
  }
}

bool ArrayAccess::is_on_host(const void* array) const {
  return device_.allocation_id(array) == 0 && host_can_read(array);
}

void ArrayAccess::copy(void* to, const void* from, std::size_t bytes, Direction direction) const {
  if (bytes == 0) return;
  // HIP refuses a copy to or from "the device" if it has not allocated that memory.
  const bool stays_on_host = is_on_host(direction == Direction::to_host ? from : to);
  if (!stays_on_host) device_.copy(to, from, bytes, direction, stream_);
  device_.synchronize(stream_);
  if (stays_on_host) std::memcpy(to, from, bytes);
}

void ArrayAccess::read_bytes(void* to, const void* array, std::size_t bytes) const {
  copy(to, array, bytes, Direction::to_host);
}

void ArrayAccess::write_bytes(void* array, const void* from, std::size_t bytes) const {
  copy(array, from, bytes, Direction::to_device);
}

Values ArrayAccess::read(const Region& region) const {
  if (precision_ == Precision::f64) {
    Values values(region.values);
    read_bytes(std::begin(values), region.data, values.size() * sizeof(double));
    return values;
  }
  std::vector<float> reals(region.values);
  read_bytes(reals.data(), region.data, reals.size() * sizeof(float));
  return values_of(reals.data(), reals.size(), precision_);
}

void ArrayAccess::write(const Region& region, const Values& values) const {
  void* array = const_cast<void*>(region.data);
  if (precision_ == Precision::f64)
    return write_bytes(array, std::begin(values), values.size() * sizeof(double));
  const std::vector<float> reals(std::begin(values), std::end(values));
  write_bytes(array, reals.data(), reals.size() * sizeof(float));
}

}  // namespace semtune::adapter
