#pragma once

#include <array>
#include <cstdint>

#include "model/signature.hpp"

namespace semtune::core {

// This is a kernel's one argument. `Arguments` in kernels/platform/base.h is a prefix of it.
struct KernelArguments {
  std::int64_t count;
  std::int32_t compute_units;
  std::int32_t blocks;
  std::int32_t stage;
  std::int32_t more_pieces;
  std::array<void*, max_arrays> arrays;
};

}  // namespace semtune::core
