#pragma once

#include <random>

namespace semtune::core {

// Gives the same numbers with every standard library, which the standard distributions do not.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace semtune::core
