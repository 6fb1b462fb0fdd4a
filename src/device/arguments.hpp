#pragma once

#include <array>
#include <cstdint>

#include "model/signature.hpp"

namespace semtune::core {

// Holds what a kernel needs to check values that the host cannot see. With the defaults it reports
// nothing.
struct DeviceChecks {
  std::uint64_t* fault = nullptr;  // in the host's memory; see device/fault_flag.hpp
  // The kernel notes here where it has seen each element in a list. Any contents will do.
  std::uint32_t* list_places = nullptr;
  std::uint32_t list_place_count = 0;
  std::uint32_t listable_elements = std::uint32_t{1} << 31U;  // the arrays hold at least so many
  std::int64_t count_before = 0;  // of the call's elements, which earlier launches have taken
};

// This is a kernel's one argument. `Arguments` in kernels/common/arrays.h is a prefix of it.
struct KernelArguments {
  std::int64_t count;
  std::int32_t compute_units;
  std::int32_t blocks;
  std::int32_t stage;
  std::int32_t more_pieces;
  // For a kernel that reports faults, the checks follow its last array. Others are spared them,
  // since a longer argument takes longer to launch.
  std::array<void*, max_arrays + sizeof(DeviceChecks) / sizeof(void*)> arrays;
};

}  // namespace semtune::core
