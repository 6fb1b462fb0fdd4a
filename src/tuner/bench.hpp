#pragma once

#include <cstdint>

#include "tuner/context.hpp"

namespace semtune::core {

// Holds a winner's time and its ceiling.
struct Benchmark {
  Entry entry;
  std::int64_t elements = 0;
  std::int64_t bytes = 0;
  double time_us = 0;
  double ceiling_us = 0;
};

// Times what tune_or_load gives for this size, in the same rounds as the plain streaming
// kernels. The fastest of those is the ceiling.
Benchmark bench(const Request& request, Context& context, TestSize size);

}  // namespace semtune::core
