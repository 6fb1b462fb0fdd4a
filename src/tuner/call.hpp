// The arrays of one call of a plan, and what the host can check of them.
#pragma once

#include <array>
#include <span>
#include <string>

#include "device/device.hpp"

namespace semtune::core {

// Holds the outputs or the inputs as a caller gives them.
struct GivenArrays {
  const void* const* pointers = nullptr;
  int count = 0;
  const std::size_t* bytes = nullptr;  // null if no size is known
};

// Puts a caller's arrays in the order of the kernel's. Each check throws SEMTUNE_BAD_ARGUMENT.
class Call {
 public:
  // Checks how many there are. The place of the workspace is left null.
  Call(const Signature& signature, const std::string& op, std::int64_t elements,
       const GivenArrays& outputs, const GivenArrays& inputs);

  [[nodiscard]] std::span<void*> arrays() { return std::span(pointers_).first(count_); }

  // Checks that each array is there, aligned and long enough, and that no output overlaps another.
  void check_arrays() const;

  // The number of elements that all the arrays hold, for all that is known. If the caller has given
  // no sizes, the allocations around the arrays tell.
  [[nodiscard]] std::uint32_t listable_elements(const Device& device, std::int64_t most) const;

  // These two read the lists, and so are only for the CPU.
  void check_listed_elements(std::uint32_t listable) const;
  void check_listed_vectors() const;

 private:
  [[nodiscard]] int list_length() const;
  void check_layout(std::size_t n, std::size_t bytes) const;

  const Signature& signature_;
  std::int64_t elements_;
  std::size_t outputs_;
  std::size_t count_;
  // Only the first `count_` of each are set, since clearing the rest would slow every call.
  std::array<void*, max_arrays> pointers_;
  std::array<std::size_t, max_arrays> bytes_;
};

}  // namespace semtune::core
