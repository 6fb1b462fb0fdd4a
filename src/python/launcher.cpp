#include "python/launcher.hpp"

#include <algorithm>
#include <span>

namespace semtune::python {
namespace {

constexpr std::int64_t max_elements = std::int64_t{1} << 44U;  // No size overflows below it.
constexpr int max_listed_vectors = 64;

double number_in(nb::handle given, const Slot& slot) {
  const double number = PyFloat_AsDouble(given.ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    refuse("{} is of type {}, but must be a number", slot.name, nb::inst_name(given).c_str());
  }
  return number;
}

std::int64_t values_for(const Slot& slot, std::int64_t elements) {
  return slot.elements == 0 ? slot.values
                            : (elements + slot.elements - 1) / slot.elements * slot.values;
}

}  // namespace

// The list may have changed since it was bound.
void Call::check_list_of_elements() const {
  if (!listed_below_) return;
  const auto* first = static_cast<const std::int32_t*>(arguments_.back().array.data);
  for (const std::int32_t element : std::span(first, elements_)) {
    if (element < 0 || element >= *listed_below_)
      refuse("the list has element {}, but the arrays hold {} elements", element, *listed_below_);
  }
}

void Call::launch(std::uintptr_t stream) const {
  const nb::gil_scoped_release release;
  check_list_of_elements();
  std::array<void*, max_arrays> pointers{};
  std::ranges::transform(arguments_, pointers.begin(), [](const Argument& argument) {
    return const_cast<void*>(argument.number ? &*argument.number : argument.array.data);
  });
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python holds a stream as an integer.
  void* const handle = reinterpret_cast<void*>(stream);
  detail::check(semtune_apply(plan_.get(), elements_, pointers.data(), outputs_,
                              pointers.data() + outputs_,
                              static_cast<int>(arguments_.size()) - outputs_, handle));
}

Launcher::Launcher(Plan plan, std::vector<Slot> slots, Place place,
                   std::optional<std::int64_t> mesh_elements)
    : plan_(std::move(plan)),
      slots_(std::move(slots)),
      borrowers_(slots_.size()),
      place_(std::move(place)),
      mesh_elements_(mesh_elements),
      outputs_(std::ranges::count(slots_, true, &Slot::is_output)),
      has_list_(slots_.back().type == "int32") {}

Call Launcher::bind(nb::handle outputs, nb::handle inputs,
                    std::optional<std::int64_t> elements) const {
  if (elements && (*elements < 0 || *elements > max_elements))
    refuse("elements is {}, but must be from 0 to {}", *elements, max_elements);
  Call call(plan_, outputs_);
  call.arguments_.reserve(slots_.size());
  take(outputs, true, call);
  take(inputs, false, call);
  check_sizes(call, elements);
  return call;
}

void Launcher::take(nb::handle arrays, bool are_outputs, Call& call) const {
  const char* role = are_outputs ? "outputs" : "inputs";
  // A bare array would pass for a sequence of its rows.
  if (!nb::isinstance<nb::list>(arrays) && !nb::isinstance<nb::tuple>(arrays))
    refuse("the {} are of type {}, but must be a list or a tuple", role,
           nb::inst_name(arrays).c_str());
  const nb::tuple given(arrays);
  const auto slots =
      are_outputs ? std::span(slots_).first(outputs_) : std::span(slots_).subspan(outputs_);
  if (given.size() != slots.size()) {
    std::string names;
    for (const Slot& slot : slots) names += slot.name.substr(slot.name.rfind(' '));
    refuse("the number of {} is {}, but the plan takes {}:{}", role, given.size(), slots.size(),
           names);
  }
  for (std::size_t n = 0; n < slots.size(); ++n) {
    Borrower& borrower = borrowers_[call.arguments_.size()];
    call.arguments_.push_back(
        slots[n].on_host ? Call::Argument{.number = number_in(given[n], slots[n])}
                         : Call::Argument{.array = borrower.borrow(given[n], slots[n], place_)});
  }
}

Launcher::Count Launcher::count_of(const Call& call, std::optional<std::int64_t> elements) const {
  // With a list, `elements` counts its entries, and the other arrays hold all elements.
  if (elements && !has_list_)
    return {.elements = *elements, .source = "the argument elements", .is_prefix = true};
  if (mesh_elements_) return {.elements = *mesh_elements_, .source = "the numbering"};
  const auto last = slots_.end() - (has_list_ ? 1 : 0);
  const auto first = std::ranges::find(slots_.begin(), last, 1, &Slot::elements);
  if (first == last) refuse("no array gives the element count, so pass elements");
  const std::int64_t size = call.size_of(first - slots_.begin());
  if (size % first->values != 0)
    refuse("{} has {} values, which is no multiple of an element's {}", first->name, size,
           first->values);
  return {.elements = size / first->values, .source = first->name};
}

void Launcher::check_sizes(Call& call, std::optional<std::int64_t> elements) const {
  const std::size_t arrays = slots_.size() - (has_list_ ? 1 : 0);
  const auto [held, source, is_prefix] = count_of(call, elements);
  for (std::size_t n = 0; n < arrays; ++n) {
    const Slot& slot = slots_[n];
    if (slot.on_host) continue;
    std::int64_t wanted = values_for(slot, held);
    // semtune_apply refuses a count that is out of range.
    const double count = call.arguments_.back().number.value_or(0);
    if (slot.per_listed_vector)
      wanted *= count >= 0 && count <= max_listed_vectors ? static_cast<int>(count) : 0;
    const bool may_be_larger =
        slot.is_workspace || slot.per_listed_vector || (is_prefix && slot.elements > 0);
    if (may_be_larger ? call.size_of(n) >= wanted : call.size_of(n) == wanted) continue;
    refuse("{} has {} values, but needs {}{}{}", slot.name, call.size_of(n),
           may_be_larger ? "at least " : "", wanted,
           slot.elements == 0 ? "" : fmt::format(", since {} gives a count of {}", source, held));
  }

  call.elements_ = has_list_ ? elements.value_or(call.size_of(arrays)) : held;
  if (!has_list_) return;
  if (call.elements_ > std::min(held, call.size_of(arrays))) {
    refuse("{} elements are to be run, but {} has {}, and the arrays hold {}", call.elements_,
           slots_.back().name, call.size_of(arrays), held);
  }
  if (place_.backend == "cpu") call.listed_below_ = held;
}

}  // namespace semtune::python
