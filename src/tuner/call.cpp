#include "tuner/call.hpp"

#include <algorithm>
#include <cstring>

#include "device/fault_flag.hpp"

namespace semtune::core {
namespace {

[[noreturn]] void refuse_count(std::span<const ArraySpec> wanted, int given, const char* role,
                               const std::string& op) {
  fail(SEMTUNE_BAD_ARGUMENT, "the number of {} is {}, but {} takes {}: {}", role, given, op,
       wanted.size(), join(names_of(wanted)));
}

[[noreturn]] void refuse_values(Fault fault, std::int32_t value) {
  throw Error(SEMTUNE_BAD_ARGUMENT, describe_fault(fault, value));
}

std::uintptr_t address_of(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }

}  // namespace

Call::Call(const Signature& signature, const std::string& op, std::int64_t elements,
           const GivenArrays& outputs, const GivenArrays& inputs)
    : signature_(signature),
      elements_(elements),
      outputs_(signature.outputs().size()),
      count_(signature.callers_arrays().size()) {
  const std::span<const ArraySpec> declared = signature.arrays;
  const std::size_t needed = outputs_ - (declared[outputs_ - 1].role == Role::workspace ? 1 : 0);
  if (std::cmp_less(outputs.count, needed) || std::cmp_greater(outputs.count, outputs_))
    refuse_count(declared.first(needed), outputs.count, "outputs", op);
  if (std::cmp_not_equal(inputs.count, count_ - outputs_))
    refuse_count(signature.callers_inputs(), inputs.count, "inputs", op);

  const auto leave_out = [&](std::size_t n) {
    pointers_[n] = nullptr;
    bytes_[n] = 0;
  };
  const auto take = [&](const GivenArrays& given, std::size_t count, std::size_t first,
                        const char* role) {
    if (given.pointers == nullptr && count > 0) {
      if (elements != 0) fail(SEMTUNE_BAD_ARGUMENT, "the list of {} is null", role);
      for (std::size_t n = 0; n < count; ++n) leave_out(first + n);
      return;
    }
    for (std::size_t n = 0; n < count; ++n) {
      pointers_[first + n] = const_cast<void*>(given.pointers[n]);
      bytes_[first + n] = given.bytes != nullptr ? given.bytes[n] : SEMTUNE_UNKNOWN_SIZE;
    }
  };
  take(outputs, needed, 0, "outputs");
  if (needed < outputs_) leave_out(needed);
  take(inputs, count_ - outputs_, outputs_, "inputs");
}

int Call::list_length() const {
  const std::optional<VectorList>& list = signature_.list;
  if (!list) return 0;
  const std::string& name = signature_.arrays[list->length].name;
  if (pointers_[list->length] == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "the array {} is null", name);
  double length = 0;
  if (bytes_[list->length] < sizeof(length))
    fail(SEMTUNE_BAD_ARGUMENT, "{} must be a double", name);
  std::memcpy(&length, pointers_[list->length], sizeof(length));
  for (int whole = 0; whole <= max_listed_vectors; ++whole) {
    if (length == whole) return whole;
  }
  fail(SEMTUNE_BAD_ARGUMENT,
       "{} is {}, but must be a double that holds a whole number from 0 to {}", name, length,
       max_listed_vectors);
}

void Call::check_layout(std::size_t n, std::size_t bytes) const {
  const ArraySpec& array = signature_.arrays[n];
  const bool differs = bytes_[n] != SEMTUNE_UNKNOWN_SIZE && bytes_[n] != bytes;
  if (array.is_struct() && differs) {
    fail(SEMTUNE_BAD_ARGUMENT, "the constants {} have {} bytes, but were declared with {}",
         array.name, bytes_[n], bytes);
  }
  if (array.given_strides) return array.require_room_between_strides(array.places_for(elements_));
  // In a longer array, the components would be taken from the wrong places.
  const std::int64_t places = array.strides_for(array.places_for(elements_)).component;
  const std::size_t values = bytes_[n] / array.value_bytes();
  if (array.has_components_apart() && bytes_[n] != SEMTUNE_UNKNOWN_SIZE &&
      std::cmp_not_equal(values, places * array.components())) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the array {} has {} values, which does not fit its layout: by_component with {} "
         "components of {} "
         "values each; give its strides if they are further apart",
         array.name, values, array.components(), places);
  }
}

void Call::check_arrays() const {
  const int listed = list_length();
  std::array<std::uintptr_t, max_arrays> end;
  for (std::size_t n = 0; n < count_; ++n) {
    const ArraySpec& array = signature_.arrays[n];
    const std::size_t bytes =
        array.bytes_for(elements_) * (array.domain == Domain::listed_vector ? listed : 1);
    end[n] = 0;
    if (bytes == 0 || array.role == Role::workspace) continue;
    const std::uintptr_t begin = address_of(pointers_[n]);
    end[n] = begin + bytes;
    if (!array.is_one_run() || array.is_struct()) check_layout(n, bytes);
    if (bytes_[n] < bytes) {
      fail(SEMTUNE_BAD_ARGUMENT, "the array {} has {} values, but needs {} for a count of {}",
           array.name, bytes_[n] / array.value_bytes(), bytes / array.value_bytes(), elements_);
    }
    if (begin == 0) fail(SEMTUNE_BAD_ARGUMENT, "the array {} is null", array.name);
    if ((begin & (array.value_bytes() - 1U)) != 0) {
      fail(SEMTUNE_BAD_ARGUMENT, "the array {} is not aligned to {} bytes", array.name,
           array.value_bytes());
    }
    if (array.is_on_host()) continue;
    for (std::size_t output = 0; output < std::min(n, outputs_); ++output) {
      if (begin < end[output] && address_of(pointers_[output]) < end[n]) {
        fail(SEMTUNE_BAD_ARGUMENT, "over {} elements, the output {} overlaps {}", elements_,
             signature_.arrays[output].name, array.name);
      }
    }
  }
}

std::uint32_t Call::listable_elements(const Device& device, std::int64_t most) const {
  const std::int64_t unbounded = DeviceChecks{}.listable_elements;
  std::int64_t listable = std::min(most, unbounded);
  const bool is_bounded_by_mesh = listable < unbounded;
  for (std::size_t n = 0; n + 1 < count_ && elements_ > 0; ++n) {
    const ArraySpec& array = signature_.arrays[n];
    if (array.extent.is_fixed()) continue;
    std::size_t bytes = bytes_[n];
    // Asking the runtime takes time, so an input is asked about only if nothing else gives a bound.
    if (bytes == SEMTUNE_UNKNOWN_SIZE && !is_bounded_by_mesh &&
        (n < outputs_ || listable == unbounded))
      bytes = device.bytes_from(pointers_[n]).value_or(bytes);
    const std::int64_t held = array.elements_within(bytes);
    if (held < elements_) {
      fail(SEMTUNE_BAD_ARGUMENT, "the list has {} elements, but the array {} holds only {}",
           elements_, array.name, held);
    }
    listable = std::min(listable, held);
  }
  return static_cast<std::uint32_t>(listable);
}

void Call::check_listed_elements(std::uint32_t listable) const {
  const std::span list(static_cast<const std::int32_t*>(pointers_[count_ - 1]), elements_);
  for (const std::int32_t element : list) {
    if (static_cast<std::uint32_t>(element) >= listable)
      refuse_values(Fault::element_out_of_range, element);
  }
  if (std::ranges::adjacent_find(list, std::greater_equal()) == list.end()) return;
  std::vector<bool> is_listed(std::size_t{1} + std::ranges::max(list));
  for (const std::int32_t element : list) {
    if (is_listed[element]) refuse_values(Fault::element_repeated, element);
    is_listed[element] = true;
  }
}

void Call::check_listed_vectors() const {
  if (!signature_.list || elements_ == 0) return;
  const VectorList& list = *signature_.list;
  const auto* const vectors = static_cast<const void* const*>(pointers_[list.pointers]);
  const std::uintptr_t output = address_of(pointers_[0]);
  for (int k = 0, length = list_length(); k < length; ++k) {
    const std::uintptr_t vector = address_of(vectors[k]);
    if (vector == 0 || vector % list.vector.value_bytes() != 0)
      fail(SEMTUNE_BAD_ARGUMENT, "vector {} of the list is null, or not aligned to its values", k);
    // Sums are written after all is read, and an output that is itself a vector is read first.
    const std::uintptr_t distance = std::max(vector, output) - std::min(vector, output);
    if (signature_.arrays[0].role == Role::in_place && distance != 0 &&
        std::cmp_less(distance, list.vector.bytes_for(elements_)))
      refuse_values(Fault::vector_overlaps, k);
  }
}

}  // namespace semtune::core
