// Compares one call's results with those of Neko's own kernels.
#pragma once

#include <string>
#include <vector>

#include "device/device.hpp"
#include "model/keywords.hpp"

namespace semtune::neko {

// Refers to an array of reals.
struct Region {
  const void* data;
  std::int64_t values;
  bool on_host = false;
};

inline std::int64_t points_in(std::int64_t elements, int lx) { return elements * lx * lx * lx; }

template <class Arrays = std::initializer_list<const void*>>
std::vector<Region> regions(const Arrays& on_device, std::int64_t values) {
  std::vector<Region> all;
  all.reserve(on_device.size());
  for (const void* array : on_device) all.push_back({array, values});
  return all;
}

// Lists the arrays of a call that a check has to know.
struct Touched {
  std::vector<Region> outputs;
  std::vector<Region> fields;  // what the results depend on, and all else that Neko overwrites
};

// Says how far two results are apart, as a part of their size or of the terms that made them.
struct Difference {
  double found = 0;
  bool is_too_large = false;
};

// Keeps copies of a call's arrays, so that each run starts from the same values.
//
// A result may be nothing but rounding, as the derivative of a constant is, and then its own size
// is no measure of a difference. So Neko runs a second time, on fields that are changed in a late
// digit, and a difference is too large only if it is more than that change has caused.
class Check {
 public:
  Check(const core::Device& device, core::Precision precision, Touched touched, void* stream);

  // Neko's own kernel has to run after each call that returns true. After the first that does not,
  // the arrays hold what they held at first.
  bool needs_nekos_result();

  // Takes what the outputs hold now for semtune's result.
  [[nodiscard]] Difference compare() const;

 private:
  using Contents = std::vector<std::string>;

  [[nodiscard]] Contents read(const std::vector<Region>& regions) const;
  void write(const std::vector<Region>& regions, const Contents& contents) const;
  [[nodiscard]] Contents disturbed(const Contents& fields) const;

  const core::Device* device_;
  core::Precision precision_;
  Touched touched_;
  void* stream_;
  Contents outputs_before_;
  Contents fields_before_;
  int runs_ = 0;
  std::vector<Contents> nekos_results_;
};

}  // namespace semtune::neko
