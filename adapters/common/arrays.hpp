// Reads and writes a solver's arrays from the host.
#pragma once

#include <cfenv>
#include <limits>
#include <semtune/semtune.hpp>
#include <valarray>

namespace semtune::adapter {

using Values = std::valarray<double>;

constexpr std::size_t real_bytes(Precision precision) {
  return precision == Precision::f64 ? sizeof(double) : sizeof(float);
}
constexpr double epsilon(Precision precision) {
  return precision == Precision::f64 ? std::numeric_limits<double>::epsilon()
                                     : std::numeric_limits<float>::epsilon();
}
constexpr const char* name_of(Precision precision) {
  return precision == Precision::f64 ? "f64" : "f32";
}

// These convert between doubles and reals of either precision, in the host's memory.
Values values_of(const void* reals, std::size_t count, Precision precision);
void store_reals(const Values& values, void* reals, Precision precision);

// Refers to an array of reals.
struct Region {
  const void* data;
  std::int64_t values;
};

// Copies arrays that lie in the device's memory or, as on an APU, in the host's. Each call waits
// for the stream.
class ArrayAccess {
 public:
  ArrayAccess(Device device, Precision precision, void* stream)
      : device_(std::move(device)), precision_(precision), stream_(stream) {}

  [[nodiscard]] Precision precision() const { return precision_; }

  [[nodiscard]] bool is_on_host(const void* array) const;

  void read_bytes(void* to, const void* array, std::size_t bytes) const;
  void write_bytes(void* array, const void* from, std::size_t bytes) const;

  [[nodiscard]] Values read(const Region& region) const;
  void write(const Region& region, const Values& values) const;

 private:
  void copy(void* to, const void* from, std::size_t bytes, Direction direction) const;

  Device device_;
  Precision precision_;
  void* stream_;
};

// While it lives, no arithmetic of this thread's traps. A solver may be built to trap, and its
// arrays may hold anything.
class NoTraps {
 public:
  NoTraps() { std::feholdexcept(&callers_); }
  NoTraps(const NoTraps&) = delete;
  NoTraps& operator=(const NoTraps&) = delete;
  ~NoTraps() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
};

}  // namespace semtune::adapter
