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
  // After a kernel's last array come the strides, the unsummed outputs, the structs and the checks,
  // but only if it has any, since a longer argument takes longer to launch.
  std::array<void*, std::size_t{7} * max_arrays +
                        (max_constant_bytes + sizeof(DeviceChecks)) / sizeof(void*)>
      arrays;
};

// Describes the arrays of one call, where their addresses do not say all.
struct CallShape {
  const Signature* signature = nullptr;  // with the extents and strides of the call's mesh
  char* unsummed = nullptr;              // memory of Signature::unsummed_bytes
};

// Writes what follows the arrays, up to the checks, for a launch that starts at element `first` of
// a call's `elements`. `given` has the caller's arrays. Returns the place of the checks.
void* describe_call(KernelArguments& arguments, std::span<void* const> given, CallShape shape,
                    std::int64_t elements, std::int64_t first = 0);

}  // namespace semtune::core
