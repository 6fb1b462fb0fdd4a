#include "adapters/neko/mock/arrays.hpp"

#include <dlfcn.h>

#include "device/allocation.hpp"
#include "hip_on_cpu/control.hpp"
#include "runtime/shared_library.hpp"

void* glb_cmd_queue = nullptr;

namespace mock_neko {
namespace {

Arrays* current = nullptr;

// The adapter tells a version by the functions that the program has.
void look_like(const std::string& version) {
  const std::string library = fmt::format("{}/libneko_{}.so", VERSIONS_FOLDER, version);
  require(dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr, "cannot load " + library);
}

}  // namespace

void require(bool condition, const std::string& fault) {
  if (!condition) throw std::runtime_error(fault);
}

Arrays& arrays() { return *current; }

Arrays::Arrays(Precision real)
    : precision(real),
      device(open_device(Backend::automatic)),
      lie_on_host_(!environment("MOCK_NEKO_ON_HOST").empty()),
      queue_(device->make_queue()),
      second_queue_(device->make_queue()) {
  const std::string version = environment("MOCK_NEKO_VERSION");
  look_like(version.empty() ? "1.0" : version);
  if (const std::string library = environment("SEMTUNE_HIP_LIBRARY"); !library.empty()) {
    stand_in_ =
        SharedLibrary::open(library).symbol<decltype(&hip_on_cpu_control)>("hip_on_cpu_control")();
  }
  glb_cmd_queue = queue_->stream();
  current = this;
}

bool Arrays::latest_launch_was_on(const void* stream) const {
  return stand_in_ == nullptr || stand_in_->last_stream == stream;
}

long Arrays::waits_of_adapter() const {
  return stand_in_ != nullptr ? stand_in_->waits - own_waits_ : 0;
}

Values Arrays::random(std::size_t size, double least, double most) {
  Values values(size);
  for (double& value : values) value = rounded(random_.between(least, most), precision);
  return values;
}

void* Arrays::with_bytes(const std::string& bytes) {
  if (bytes.empty()) return nullptr;
  if (lie_on_host_) {
    owned_.emplace_back(std::malloc(bytes.size()), &std::free);
  } else {
    owned_.emplace_back(allocate_on(*device, bytes.size()));
  }
  copy(owned_.back().get(), bytes.data(), bytes.size(), Direction::to_device);
  return owned_.back().get();
}

std::string Arrays::bytes(const Values& values) const {
  return bytes_of({std::begin(values), values.size()}, precision);
}

Values Arrays::on_host(const void* reals, std::size_t size) const {
  const std::string_view all(static_cast<const char*>(reals), size * real_bytes(precision));
  Values values(size);
  for (std::size_t n = 0; n < size; ++n) values[n] = real_at(all, n, precision);
  return values;
}

void Arrays::copy(void* to, const void* from, std::size_t bytes, Direction direction,
                  void* stream) {
  if (bytes == 0) return;
  if (lie_on_host_) {
    std::memcpy(to, from, bytes);
    return;
  }
  device->copy(to, from, bytes, direction, stream);
  wait_for(stream);
}

void Arrays::wait_for(void* stream) {
  const long before = waits_of_adapter();
  device->synchronize(stream);
  own_waits_ += waits_of_adapter() - before;
}

void Arrays::write(void* array, const Values& values) {
  const std::string reals = bytes(values);
  copy(array, reals.data(), reals.size(), Direction::to_device);
}

Values Arrays::read(const void* array, std::size_t size) {
  return on_host(read_as<char>(array, size * real_bytes(precision)).data(), size);
}

void Arrays::expect(const std::string& what, const Values& found, const Values& wanted) const {
  const double tolerance = (precision == Precision::f64 ? 1e-11 : 2e-4) * std::abs(wanted).max();
  for (std::size_t n = 0; n < wanted.size(); ++n) {
    if (std::abs(found[n] - wanted[n]) <= tolerance) continue;
    require(false, fmt::format("{}: value {} is {}, not {}", what, n, found[n], wanted[n]));
  }
}

void Arrays::expect(const std::string& what, const void* array, const Values& wanted) {
  expect(what, read(array, wanted.size()), wanted);
}

}  // namespace mock_neko
