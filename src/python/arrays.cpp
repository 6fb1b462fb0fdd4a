#include "python/arrays.hpp"

#include <array>

namespace semtune::python {
namespace {

struct Names {
  nb::handle requires_grad = interned("requires_grad");
  nb::handle is_neg = interned("is_neg");
  nb::handle data_ptr = interned("data_ptr");
  nb::handle numel = interned("numel");
  nb::handle is_contiguous = interned("is_contiguous");
  nb::handle dtype = interned("dtype");
  nb::handle c_contiguous = interned("_c_contiguous");
  nb::handle shape = interned("shape");
  nb::handle data = interned("data");
  nb::handle device_id = interned("device_id");
  nb::handle ptr = interned("ptr");
};

const Names& names() {
  static const Names all;
  return all;
}

// One build of CuPy serves one back end, which the first array to pass the checks shows.
std::string_view cupys_backend;

std::string name_of(nb::dlpack::dtype type) {
  constexpr std::array kinds{"int", "uint", "float", "opaque", "bfloat", "complex", "bool"};
  return fmt::format("{}{}", type.code < kinds.size() ? kinds.at(type.code) : "a type of ",
                     type.bits);
}

nb::dlpack::dtype dtype_of(std::string_view type) {
  if (type == "double") return nb::dtype<double>();
  if (type == "float") return nb::dtype<float>();
  if (type == "int32") return nb::dtype<std::int32_t>();
  if (type == "int64") return nb::dtype<std::int64_t>();
  if (type == "int16") return nb::dtype<std::int16_t>();
  if (type == "int8") return nb::dtype<std::int8_t>();
  if (type == "uint32") return nb::dtype<std::uint32_t>();
  if (type == "uint16") return nb::dtype<std::uint16_t>();
  return type == "byte" || type == "uint8" ? nb::dtype<std::uint8_t>() : nb::dtype<std::uint64_t>();
}

// PyTorch keeps addresses in signed integers. An array of structs may come as any values.
bool suits(nb::dlpack::dtype type, const Slot& slot) {
  return type == dtype_of(slot.type) || slot.type == "struct" ||
         (slot.type == "pointer" && type == nb::dtype<std::int64_t>());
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

Borrowed checked(const View& view, const Slot& slot, const Place& place) {
  check_device(view.device.device_type, view.device.device_id, slot, place);
  if (!suits(view.dtype, slot)) {
    refuse("{} holds {}, but the plan takes {}", slot.name, name_of(view.dtype),
           slot.type == "pointer" ? "a list of arrays" : name_of(dtype_of(slot.type)));
  }
  if (slot.is_output && view.is_read_only) refuse("{} is read-only", slot.name);
  Borrowed borrowed{.data = view.data,
                    .size = view.size(),
                    .dtype = view.dtype,
                    .is_contiguous = view.is_contiguous};
  if (view.shape.size() > 1) borrowed.shape.assign(view.shape.begin(), view.shape.end());
  return borrowed;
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

// This mirrors the start of DLManagedTensorVersioned. nanobind does not pass its flags on.
struct VersionedTensor {
  static constexpr std::uint64_t read_only = 1, copied = 2;
  std::uint32_t major, minor;
  void* context;
  void* destroy;
  std::uint64_t flags;
};

std::uint64_t flags_of(nb::handle capsule) {
  constexpr const char* name = "dltensor_versioned";
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return 0;
  return static_cast<VersionedTensor*>(PyCapsule_GetPointer(capsule.ptr(), name))->flags;
}

// DLPack calls CUDA's default stream 1, and ROCm's 0.
nb::object dlpack_stream(const Place& place, std::intptr_t stream) {
  if (!place.is_gpu()) return nb::none();
  return nb::int_(stream == 0 && place.backend == "cuda" ? 1 : stream);
}

Borrowed borrow_exported(nb::handle array, bool is_known, const Slot& slot, const Place& place,
                         std::intptr_t stream) {
  const nb::module_ dlpack = nb::module_::import_("semtune._dlpack");
  // A copy would lose the results, and on a GPU it would be freed before the kernel has read it.
  const bool must_be_own = slot.is_output || place.is_gpu();
  nb::object source = nb::borrow(array);
  if (nb::hasattr(array.type(), "__dlpack__")) {
    // The owner of an array in the wrong place must not be handed this device's stream.
    if (!is_known && place.is_gpu()) check_stated_device(array, slot, place);
    try {
      source = dlpack.attr("capsule_of")(
          array, dlpack_stream(place, is_known ? no_ordering : stream), must_be_own);
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) throw;
      check_stated_device(array, slot, place);
      refuse("{} cannot be borrowed: {}", slot.name, nb::str(error.value()).c_str());
    }
  }
  const std::uint64_t flags = flags_of(source);
  if (must_be_own && (flags & VersionedTensor::copied) != 0)
    refuse("{} cannot be borrowed: its library lends only a copy", slot.name);

  nb::ndarray<nb::ro> tensor;
  const bool can_lend = !source.is(array) || PyObject_CheckBuffer(array.ptr()) != 0;
  if (!can_lend || !nb::try_cast(source, tensor, false)) {
    refuse(
        "{} is of type {}, but must be an array with __dlpack__, as NumPy's, CuPy's and PyTorch's "
        "are",
        slot.name, nb::inst_name(array).c_str());
  }
  View view = View::of({.data = const_cast<void*>(tensor.data()),
                        .device = {tensor.device_type(), tensor.device_id()},
                        .ndim = static_cast<std::int32_t>(tensor.ndim()),
                        .dtype = tensor.dtype(),
                        .shape = const_cast<std::int64_t*>(tensor.shape_ptr()),
                        .strides = const_cast<std::int64_t*>(tensor.stride_ptr())});
  view.is_read_only =
      (flags & VersionedTensor::read_only) != 0 ||
      (slot.is_output && !is_known && nb::cast<bool>(dlpack.attr("is_immutable")(array)));
  Borrowed borrowed = checked(view, slot, place);
  borrowed.exported = std::move(tensor);
  return borrowed;
}

// CuPy's __dlpack__ asks the driver about the pointer in every call, which its attributes do not.
// An array that is not plainly right is left to DLPack, whose checks name the fault.
std::optional<Borrowed> borrow_from_cupy(nb::handle array, const Slot& slot, const Place& place) {
  const Names& name = names();
  if (place.backend != cupys_backend) return {};
  const auto dtype = plain_type_of(nb::getattr(array, name.dtype));
  if (!dtype || !suits(*dtype, slot) ||
      !nb::getattr(array, name.c_contiguous, nb::none()).is(Py_True))
    return {};
  const nb::object memory = nb::getattr(array, name.data);
  if (nb::cast<int>(nb::getattr(memory, name.device_id)) != place.ordinal) return {};
  const auto address = nb::cast<std::uintptr_t>(nb::getattr(memory, name.ptr));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CuPy holds an address as an integer.
  Borrowed borrowed{.data = reinterpret_cast<const void*>(address), .size = 1, .dtype = *dtype};
  const nb::tuple shape(nb::getattr(array, name.shape));
  for (const nb::handle axis : shape) {
    const auto length = nb::cast<std::int64_t>(axis);
    borrowed.size *= length;
    if (shape.size() > 1) borrowed.shape.push_back(length);
  }
  return borrowed;
}

}  // namespace

Borrowed borrow(nb::handle array, const Library* library, const Slot& slot, const Place& place,
                std::intptr_t stream) {
  if (library == nullptr) return borrow_exported(array, false, slot, place, stream);
  if (library->name() == Library::Name::cupy) {
    if (auto borrowed = borrow_from_cupy(array, slot, place)) return std::move(*borrowed);
    Borrowed borrowed = borrow_exported(array, true, slot, place, stream);
    cupys_backend = backend_of(borrowed.exported.device_type());
    return borrowed;
  }
  if (library->name() == Library::Name::torch) {
    // DLPack has no word for this bit, and PyTorch exports such a tensor all the same.
    if (array.attr(names().is_neg)().is(Py_True)) {
      refuse("{} has PyTorch's negative bit, so its memory holds the opposite signs; pass {}",
             slot.name, slot.is_output ? "a tensor without it" : "its resolve_neg()");
    }
    // Only __dlpack__ refuses a tensor that records gradients.
    if (nb::getattr(array, names().requires_grad).is(Py_True))
      return borrow_exported(array, true, slot, place, stream);
  }
  const std::optional<View> view = library->view(array);
  return view ? checked(*view, slot, place) : borrow_exported(array, true, slot, place, stream);
}

void StreamOfArrays::add(Library* library, const Slot& slot) {
  if (library == nullptr || library == first_library_) return;
  const std::intptr_t own = library->current_stream(ordinal_);
  if (first_library_ == nullptr) {
    first_library_ = library;
    first_slot_ = &slot;
    stream_ = own;
  } else if (own != stream_) {
    refuse(
        "the libraries of {} and {} have different current streams; make one stream current in "
        "both",
        first_slot_->name, slot.name);
  }
}

bool is_unchanged(nb::handle array, const Library& library, const Slot& slot,
                  const Borrowed& borrowed) {
  // Nothing gives one of CuPy's arrays other memory, another type or another order.
  if (library.name() == Library::Name::cupy) return true;
  if (const std::optional<View> view = library.view(array)) {
    return view->data == borrowed.data && view->size() == borrowed.size &&
           view->dtype == borrowed.dtype && view->is_contiguous &&
           !(slot.is_output && view->is_read_only);
  }
  const Names& name = names();
  return library.name() == Library::Name::torch &&
         nb::cast<std::uintptr_t>(array.attr(name.data_ptr)()) ==
             reinterpret_cast<std::uintptr_t>(borrowed.data) &&
         nb::cast<std::int64_t>(array.attr(name.numel)()) == borrowed.size &&
         array.attr(name.is_contiguous)().is(Py_True);
}

}  // namespace semtune::python
