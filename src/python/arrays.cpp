#include "python/arrays.hpp"

#include <array>
#include <optional>

namespace semtune::python {
namespace {

// Python finds an attribute quickest by an interned name. These are never freed, since the
// interpreter ends before the library does.
struct Names {
  nb::handle requires_grad = PyUnicode_InternFromString("requires_grad");
  nb::handle dtype = PyUnicode_InternFromString("dtype");
  nb::handle c_contiguous = PyUnicode_InternFromString("_c_contiguous");
  nb::handle size = PyUnicode_InternFromString("size");
  nb::handle data = PyUnicode_InternFromString("data");
  nb::handle device_id = PyUnicode_InternFromString("device_id");
  nb::handle ptr = PyUnicode_InternFromString("ptr");
};

const Names& names() {
  static const Names interned;
  return interned;
}

std::string name_of(nb::dlpack::dtype type) {
  constexpr std::array kinds{"int", "uint", "float", "opaque", "bfloat", "complex", "bool"};
  return fmt::format("{}{}", type.code < kinds.size() ? kinds.at(type.code) : "a type of ",
                     type.bits);
}

nb::dlpack::dtype dtype_of(std::string_view type) {
  if (type == "double") return nb::dtype<double>();
  if (type == "float") return nb::dtype<float>();
  if (type == "int32") return nb::dtype<std::int32_t>();
  return type == "byte" ? nb::dtype<std::uint8_t>() : nb::dtype<std::uint64_t>();
}

void check_type(const Tensor& array, const Slot& slot) {
  const nb::dlpack::dtype wanted = dtype_of(slot.type);
  // PyTorch keeps addresses in signed integers.
  if (array.dtype() == wanted ||
      (slot.type == "pointer" && array.dtype() == nb::dtype<std::int64_t>()))
    return;
  refuse("{} holds {}, but the plan takes {}", slot.name, name_of(array.dtype()), name_of(wanted));
}

// Fortran's order is refused too. With the same shape, it would give each value to another point.
void check_layout(const Tensor& array, const Slot& slot) {
  if (array.size() == 0) return;
  std::int64_t stride = 1;
  for (std::size_t axis = array.ndim(); axis-- > 0;) {
    const auto length = static_cast<std::int64_t>(array.shape(axis));
    if (length != 1 && array.stride(axis) != stride) {
      refuse("{} is not C-contiguous; pass a contiguous copy, or the transpose of a Fortran array",
             slot.name);
    }
    stride *= length;
  }
}

std::string_view backend_of(int device_type) {
  switch (device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
    case nb::device::rocm_host::value:
      return "cpu";
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      return "cuda";
    case nb::device::rocm::value:
      return "hip";
    default:
      return "another kind of";
  }
}

void check_device(int device_type, int ordinal, const Slot& slot, const Place& place) {
  const std::string_view backend = backend_of(device_type);
  const bool is_anywhere = backend == "cpu" || device_type == nb::device::cuda_managed::value;
  if (backend == place.backend && (is_anywhere || ordinal == place.ordinal)) return;
  const auto text = [](std::string_view kind, int number) {
    return kind == "cpu" ? "the CPU" : fmt::format("{} device {}", kind, number);
  };
  refuse("{} is on {}, but the plan runs on {}{}", slot.name, text(backend, ordinal),
         text(place.backend, place.ordinal),
         backend == "cpu" ? "; give backend=\"cpu\" for a plan that takes it" : "");
}

// These mirror the start of DLPack's DLPackExchangeAPI and DLManagedTensorVersioned, in version 1.
struct ManagedTensor {
  std::uint32_t major, minor;
  void* context;
  void (*destroy)(ManagedTensor*);
};
struct ExchangeTable {
  std::uint32_t major, minor;
  void* earlier_table;
  void* allocate;
  int (*tensor_of)(void* object, ManagedTensor** tensor);
};

// PyTorch's __dlpack__ takes several µs, but it also offers C functions. They do not refuse a
// tensor that records gradients, so such a one is left to __dlpack__. The result is null in those
// cases.
nb::object capsule_from_table(nb::handle array, nb::handle c_functions) {
  constexpr const char* table_name = "dlpack_exchange_api";
  if (PyCapsule_IsValid(c_functions.ptr(), table_name) == 0) return {};
  const auto* table =
      static_cast<ExchangeTable*>(PyCapsule_GetPointer(c_functions.ptr(), table_name));
  if (table->major != 1 || nb::getattr(array, names().requires_grad, nb::none()).is(Py_True))
    return {};
  ManagedTensor* tensor = nullptr;
  if (table->tensor_of(array.ptr(), &tensor) != 0) throw nb::python_error();
  // nanobind takes this destructor away if it takes the tensor over.
  return nb::steal(PyCapsule_New(tensor, "dltensor_versioned", [](PyObject* capsule) {
    auto* unused = static_cast<ManagedTensor*>(PyCapsule_GetPointer(capsule, "dltensor_versioned"));
    if (unused->destroy != nullptr) unused->destroy(unused);
  }));
}

// A stream of -1 asks the owner not to synchronise, which would be slow, and break a graph capture.
nb::object capsule_of(nb::handle array, nb::handle c_functions, const Place& place) {
  if (nb::object capsule = capsule_from_table(array, c_functions); capsule.is_valid())
    return capsule;
  const nb::object stream = place.backend == "cpu" ? nb::none() : nb::object(nb::int_(-1));
  try {
    return array.attr("__dlpack__")(nb::arg("stream") = stream,
                                    nb::arg("max_version") = nb::make_tuple(1, 0));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    return array.attr("__dlpack__")(nb::arg("stream") = stream);  // It is older than DLPack 1.0.
  }
}

bool try_borrowing(nb::handle array, const Slot& slot, Tensor& borrowed) {
  if (!slot.is_output) return nb::try_cast(array, borrowed, false);
  nb::ndarray<> writable;
  if (!nb::try_cast(array, writable, false)) return false;
  borrowed = Tensor(writable);
  return true;
}

void check_stated_device(nb::handle array, const Slot& slot, const Place& place) {
  nb::object device;
  try {
    device = array.attr("__dlpack_device__")();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    refuse("{} is on no device that DLPack knows: {}", slot.name, nb::str(error.value()).c_str());
  }
  check_device(nb::cast<int>(nb::int_(device[0])), nb::cast<int>(device[1]), slot, place);
}

Tensor borrow_by_capsule(nb::handle array, nb::handle c_functions, const Slot& slot,
                         const Place& place) {
  if (!nb::hasattr(array.type(), "__dlpack__")) {
    refuse(
        "{} is of type {}, but must be an array with __dlpack__, as NumPy's, CuPy's and PyTorch's "
        "are",
        slot.name, nb::inst_name(array).c_str());
  }
  try {
    Tensor borrowed;
    if (try_borrowing(capsule_of(array, c_functions, place), slot, borrowed)) return borrowed;
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    // An array in the wrong place objects to the stream, which would be a puzzling thing to say.
    check_stated_device(array, slot, place);
    refuse("{} cannot be borrowed: {}", slot.name, nb::str(error.value()).c_str());
  }
  refuse("{} is read-only", slot.name);
}

// CuPy's __dlpack__ asks the driver about the pointer in every call, which its attributes do not.
// An array that is not plainly right is left to DLPack, whose checks name the fault.
std::optional<Borrowed> borrow_from_cupy(nb::handle array, nb::handle dtype, const Place& place) {
  const Names& name = names();
  if (!nb::getattr(array, name.dtype).is(dtype) ||
      !nb::getattr(array, name.c_contiguous, nb::none()).is(Py_True))
    return {};
  const nb::object memory = nb::getattr(array, name.data);
  if (nb::cast<int>(nb::getattr(memory, name.device_id)) != place.ordinal) return {};
  const auto address = nb::cast<std::uintptr_t>(nb::getattr(memory, name.ptr));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CuPy holds an address as an integer.
  return Borrowed{.data = reinterpret_cast<const void*>(address),
                  .size = nb::cast<std::int64_t>(nb::getattr(array, name.size)),
                  .owner = nb::borrow(array)};
}

}  // namespace

Borrowed Borrower::borrow(nb::handle array, const Slot& slot, const Place& place) {
  // This works on a copy, since a call into Python may let another thread bring another type.
  KnownType known = last_;
  if (!array.type().is(known.type)) {
    known = {.type = nb::borrow(array.type()),
             .c_functions = nb::getattr(array.type(), "__dlpack_c_exchange_api__", nb::none()),
             .is_cupy = std::string_view(nb::inst_name(array).c_str()) == "cupy.ndarray"};
  }
  if (known.cupy_dtype.is_valid()) {
    if (auto borrowed = borrow_from_cupy(array, known.cupy_dtype, place))
      return std::move(*borrowed);
  }

  Tensor tensor;
  // nanobind's own way is the quickest, but names no stream, and gives no reason when it fails.
  const bool is_on_host = place.backend == "cpu" && PyObject_CheckBuffer(array.ptr()) != 0;
  if (!is_on_host || !try_borrowing(array, slot, tensor))
    tensor = borrow_by_capsule(array, known.c_functions, slot, place);
  check_device(tensor.device_type(), tensor.device_id(), slot, place);
  check_type(tensor, slot);
  check_layout(tensor, slot);

  if (known.is_cupy) known.cupy_dtype = nb::getattr(array, names().dtype);
  std::swap(last_, known);
  return {.data = tensor.data(),
          .size = static_cast<std::int64_t>(tensor.size()),
          .tensor = std::move(tensor)};
}

}  // namespace semtune::python
