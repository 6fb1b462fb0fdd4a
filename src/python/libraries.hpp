// The array libraries whose streams semtune follows, and whose arrays it reads with few calls into
// Python. Any other library is known only through DLPack.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <span>

namespace semtune::python {

namespace nb = nanobind;

// Describes an array as it is at this moment.
struct View {
  const void* data = nullptr;
  nb::dlpack::device device;
  nb::dlpack::dtype dtype;
  std::span<const std::int64_t> shape;
  bool is_contiguous = true;
  bool is_read_only = false;

  static View of(const nb::dlpack::dltensor& tensor);
  [[nodiscard]] std::int64_t size() const;
};

// The interpreter ends before the extension does, so a library never drops its references.
class Library {
 public:
  enum class Name : std::uint8_t { numpy, torch, cupy };

  // It is null for an array of any other library. It imports nothing.
  static Library* of(nb::handle array);

  // Waits for the whole device, if a launch has ever followed a library to a stream of its own.
  static void finish_current_streams(int ordinal);

  [[nodiscard]] Name name() const { return name_; }

  // Gives nothing if only __dlpack__ can describe the array.
  [[nodiscard]] std::optional<View> view(nb::handle array) const;

  // The default stream is 0.
  std::intptr_t current_stream(int ordinal);

 private:
  Library(Name name, const char* module_name, const char* type_name)
      : name_(name), module_name_(module_name), type_name_(type_name) {}

  static std::span<Library> all();
  [[nodiscard]] bool owns(nb::handle array) const;
  void look_for_module();

  Name name_;
  const char* module_name_;
  const char* type_name_;
  nb::handle module_, type_, get_stream_;
  int (*describe_)(void* array, nb::dlpack::dltensor* tensor) = nullptr;
  bool has_left_default_stream_ = false;
};

// Gives nothing unless this is a dtype of NumPy's that some plan takes. CuPy uses those too.
std::optional<nb::dlpack::dtype> plain_type_of(nb::handle dtype);

// Python finds an attribute quickest by an interned name.
inline nb::handle interned(const char* name) { return PyUnicode_InternFromString(name); }

}  // namespace semtune::python
