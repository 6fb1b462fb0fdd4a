// Borrows another library's arrays through DLPack, and refuses those that a kernel would misread.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <spdlog/fmt/fmt.h>

#include <semtune/semtune.hpp>

namespace semtune::python {

namespace nb = nanobind;

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(SEMTUNE_BAD_ARGUMENT, fmt::format(format, std::forward<Args>(args)...));
}

// Says what a plan wants in one place of its list of arrays. It has `values` for every `elements`,
// or in all if `elements` is 0.
struct Slot {
  std::string name;  // with its role, such as "the input u"
  std::string type;
  bool is_output = false;
  std::int64_t values = 0;
  std::int64_t elements = 0;
  bool is_workspace = false;
  bool on_host = false;
  bool per_listed_vector = false;
};

// Names the device of a plan.
struct Place {
  std::string backend;
  int ordinal = 0;
};

using Tensor = nb::ndarray<nb::ro>;

// Keeps the memory alive for as long as it lives itself, through `tensor` or else `owner`.
struct Borrowed {
  const void* data = nullptr;
  std::int64_t size = 0;
  Tensor tensor;
  nb::object owner;
};

// Borrows the arrays for one slot. It remembers the last one's type, which saves time with the
// next.
class Borrower {
 public:
  // Never copies. Throws unless the array has the slot's type, is contiguous, and is on the device.
  Borrowed borrow(nb::handle array, const Slot& slot, const Place& place);

 private:
  struct KnownType {
    nb::object type;
    nb::object c_functions;  // DLPack's table, or None
    bool is_cupy = false;
    nb::object cupy_dtype;  // of an array that has passed every check
  };

  KnownType last_;
};

}  // namespace semtune::python
