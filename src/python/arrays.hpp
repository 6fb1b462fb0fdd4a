// Borrows another library's arrays, and refuses those that a kernel would misread.
#pragma once

#include <spdlog/fmt/fmt.h>

#include <semtune/semtune.hpp>

#include "python/libraries.hpp"

namespace semtune::python {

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
  bool on_host = false;
  bool per_listed_vector = false;
  bool has_strides = false;  // only the library can then tell whether its size will do
};

// Names the device of a plan.
struct Place {
  std::string backend;
  int ordinal = 0;

  [[nodiscard]] bool is_gpu() const { return backend != "cpu"; }
};

// As in DLPack, this stream asks an array's owner to put nothing in order.
constexpr std::intptr_t no_ordering = -1;

// Describes an array that has passed the checks of its device and type.
struct Borrowed {
  const void* data = nullptr;
  std::int64_t size = 0;
  nb::dlpack::dtype dtype;
  std::vector<std::int64_t> shape;  // it is empty if there is at most one axis
  bool is_contiguous = true;
  nb::ndarray<nb::ro> exported;  // keeps memory alive that only DLPack knows of

  [[nodiscard]] std::size_t bytes() const { return size * (dtype.bits / 8); }
};

// Never copies. An array of no known library is asked to be ready on `stream`.
Borrowed borrow(nb::handle array, const Library* library, const Slot& slot, const Place& place,
                std::intptr_t stream);

// Finds the stream that is current in the libraries of a launch's arrays.
class StreamOfArrays {
 public:
  explicit StreamOfArrays(const Place& place) : ordinal_(place.ordinal) {}

  // The library may be null. It refuses one whose stream is not that of the others.
  void add(Library* library, const Slot& slot);
  [[nodiscard]] std::intptr_t stream() const { return stream_; }

 private:
  int ordinal_;
  const Library* first_library_ = nullptr;
  const Slot* first_slot_ = nullptr;
  std::intptr_t stream_ = 0;
};

// NOLINTNEXTLINE(performance-no-int-to-ptr): Python holds a stream as an integer.
inline void* handle_of(std::intptr_t stream) { return reinterpret_cast<void*>(stream); }

// Says whether borrowing it again would give the same. It may be false although that is so.
bool is_unchanged(nb::handle array, const Library& library, const Slot& slot,
                  const Borrowed& borrowed);

}  // namespace semtune::python
