#include "python/libraries.hpp"

#include <array>
#include <bit>
#include <functional>
#include <numeric>

namespace semtune::python {
namespace {

// These mirror the starts of PyArray_Descr and PyArrayObject, which NumPy 1 and 2 have in common.
struct NumpyType {
  PyObject head;
  PyTypeObject* scalar_type;
  char kind, code, byte_order;
};
struct NumpyArray {
  PyObject head;
  const void* data;
  int axes;
  const std::int64_t* shape;
  const std::int64_t* strides;
  PyObject* base;
  PyObject* dtype;
  unsigned flags;
};

// This mirrors the start of DLPackExchangeAPI, in version 1.
struct ExchangeTable {
  std::uint32_t major, minor;
  void* earlier_table;
  void* allocate;
  void* export_tensor;
  void* import_tensor;
  int (*describe)(void* array, nb::dlpack::dltensor* tensor);
};

std::optional<View> numpy_view(nb::handle given) {
  constexpr unsigned c_contiguous = 0x1;
  constexpr unsigned writeable = 0x400;
  const auto* array = reinterpret_cast<const NumpyArray*>(given.ptr());
  const auto dtype = plain_type_of(array->dtype);
  if (!dtype) return {};
  return View{.data = array->data,
              .device = {.device_type = nb::device::cpu::value},
              .dtype = *dtype,
              .shape = {array->shape, static_cast<std::size_t>(array->axes)},
              .is_contiguous = (array->flags & c_contiguous) != 0,
              .is_read_only = (array->flags & writeable) == 0};
}

}  // namespace

std::optional<nb::dlpack::dtype> plain_type_of(nb::handle dtype) {
  const auto* type = reinterpret_cast<const NumpyType*>(dtype.ptr());
  if (type->byte_order == (std::endian::native == std::endian::little ? '>' : '<')) return {};
  switch (type->code) {
    case 'd':
      return nb::dtype<double>();
    case 'f':
      return nb::dtype<float>();
    case 'i':
      return nb::dtype<std::int32_t>();
    case 'B':
      return nb::dtype<std::uint8_t>();
    case 'l':
      return nb::dtype<std::int64_t>();
    case 'L':
      return nb::dtype<std::uint64_t>();
    default:
      return {};
  }
}

View View::of(const nb::dlpack::dltensor& tensor) {
  View view{.data = static_cast<const char*>(tensor.data) + tensor.byte_offset,
            .device = tensor.device,
            .dtype = tensor.dtype,
            .shape = {tensor.shape, static_cast<std::size_t>(tensor.ndim)}};
  if (tensor.strides == nullptr || view.size() == 0) return view;
  std::int64_t stride = 1;
  for (int axis = tensor.ndim; axis-- > 0; stride *= tensor.shape[axis]) {
    if (tensor.shape[axis] != 1 && tensor.strides[axis] != stride) view.is_contiguous = false;
  }
  return view;
}

std::int64_t View::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

std::span<Library> Library::all() {
  static std::array libraries{Library(Name::numpy, "numpy", "ndarray"),
                              Library(Name::torch, "torch", "Tensor"),
                              Library(Name::cupy, "cupy", "ndarray")};
  return libraries;
}

bool Library::owns(nb::handle array) const {
  return type_.is_valid() &&
         PyObject_TypeCheck(array.ptr(), reinterpret_cast<PyTypeObject*>(type_.ptr())) != 0;
}

void Library::look_for_module() {
  const nb::handle module = PyDict_GetItemString(PyImport_GetModuleDict(), module_name_);
  if (type_.is_valid() || !module.is_valid()) return;
  nb::object type = nb::getattr(module, type_name_, nb::none());
  if (!type.is_type()) return;
  // PyTorch's __dlpack__ takes several µs, but it also offers C functions.
  constexpr const char* table_name = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (name_ == Name::torch && PyCapsule_IsValid(capsule.ptr(), table_name) != 0) {
    const auto* table =
        static_cast<ExchangeTable*>(PyCapsule_GetPointer(capsule.ptr(), table_name));
    if (table->major == 1) describe_ = table->describe;
  }
  module_ = module.inc_ref();
  type_ = type.release();
}

Library* Library::of(nb::handle array) {
  for (Library& library : all()) {
    if (library.owns(array)) return &library;
  }
  for (Library& library : all()) {
    library.look_for_module();
    if (library.owns(array)) return &library;
  }
  return nullptr;
}

std::optional<View> Library::view(nb::handle array) const {
  if (name_ == Name::numpy) return numpy_view(array);
  if (describe_ == nullptr) return {};
  nb::dlpack::dltensor tensor;
  if (describe_(array.ptr(), &tensor) == 0) return View::of(tensor);
  PyErr_Clear();  // __dlpack__ will give the reason.
  return {};
}

std::intptr_t Library::current_stream(int ordinal) {
  static const nb::handle ptr = interned("ptr");
  if (!get_stream_.is_valid()) {
    // PyTorch's own compiled code uses the first, since current_stream() takes several µs.
    nb::object function = name_ == Name::torch
                              ? nb::getattr(module_.attr("_C"), "_cuda_getCurrentRawStream")
                              : nb::getattr(module_.attr("cuda"), "get_current_stream");
    get_stream_ = function.release();
  }
  const nb::object stream = get_stream_(ordinal);
  const auto handle =
      nb::cast<std::intptr_t>(name_ == Name::torch ? stream : nb::getattr(stream, ptr));
  if (handle <= 1) return 0;
  has_left_default_stream_ = true;
  return handle;
}

// The streams themselves may have been destroyed by now.
void Library::finish_current_streams(int ordinal) {
  for (const Library& library : all()) {
    if (!library.has_left_default_stream_) continue;
    const nb::object cuda = library.module_.attr("cuda");
    if (library.name_ == Name::torch) {
      cuda.attr("synchronize")(ordinal);
    } else {
      cuda.attr("Device")(ordinal).attr("synchronize")();
    }
  }
}

}  // namespace semtune::python
