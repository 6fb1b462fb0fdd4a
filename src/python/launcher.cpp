#include "python/launcher.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <span>

namespace semtune::python {
namespace {

constexpr std::size_t max_arrays = 32;
constexpr std::int64_t max_elements = std::int64_t{1} << 44U;  // No size overflows below it.
constexpr int max_listed_vectors = 64;

double number_in(nb::handle given, const Slot& slot) {
  // NumPy no longer takes an array of one value for a number, unless it has no axes.
  const bool is_array = !PyFloat_Check(given.ptr()) && !PyLong_Check(given.ptr()) &&
                        nb::hasattr(given, "item") &&
                        nb::getattr(given, "size", nb::none()).equal(nb::int_(1));
  const double number =
      PyFloat_AsDouble((is_array ? given.attr("item")() : nb::borrow(given)).ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    refuse("{} is of type {}, but must be a number", slot.name, nb::inst_name(given).c_str());
  }
  return number;
}

std::string bytes_on_host(nb::handle given, const Slot& slot) {
  if (slot.type != "byte") {
    const double number = number_in(given, slot);
    return {reinterpret_cast<const char*>(&number), sizeof(number)};
  }
  if (PyObject_CheckBuffer(given.ptr()) == 0) {
    refuse("{} is of type {}, but must be a struct: one of ctypes, a NumPy record, or bytes",
           slot.name, nb::inst_name(given).c_str());
  }
  const auto bytes = nb::steal<nb::bytes>(PyBytes_FromObject(given.ptr()));
  if (!bytes.is_valid()) throw nb::python_error();
  return {bytes.c_str(), bytes.size()};
}

// A bare array would pass for a sequence of its rows.
bool is_list_or_tuple(nb::handle given) {
  return nb::isinstance<nb::list>(given) || nb::isinstance<nb::tuple>(given);
}

std::int64_t values_for(const Slot& slot, std::int64_t elements) {
  return slot.elements == 0 ? slot.values
                            : (elements + slot.elements - 1) / slot.elements * slot.values;
}

bool overlap(const Borrowed& one, const Borrowed& other) {
  const auto first = reinterpret_cast<std::uintptr_t>(one.data);
  const auto second = reinterpret_cast<std::uintptr_t>(other.data);
  return std::max(first, second) < std::min(first + one.bytes(), second + other.bytes());
}

}  // namespace

Launcher::Launcher(Plan plan, std::vector<Slot> slots, Place place,
                   std::optional<std::int64_t> mesh_elements, bool has_workspace, nb::object shapes)
    : plan_(std::move(plan)),
      slots_(std::move(slots)),
      place_(std::move(place)),
      mesh_elements_(mesh_elements),
      shapes_(std::move(shapes)),
      tables_(plan_),
      outputs_(std::ranges::count(slots_, true, &Slot::is_output)),
      has_workspace_(has_workspace),
      has_list_(slots_.back().type == "int32") {
  const auto list = std::ranges::find(slots_, "pointer", &Slot::type);
  for (int n = 0; list != slots_.end() && n < max_listed_vectors; ++n) {
    vector_slots_.push_back({.name = fmt::format("{}[{}]", list->name, n),
                             .type = plan_.precision() == Precision::f64 ? "double" : "float",
                             .values = 1,
                             .elements = 1});
  }
}

void Launcher::apply(nb::handle outputs, nb::handle inputs, std::optional<std::int64_t> elements,
                     Stream stream) {
  std::vector<nb::tuple> kept;
  const Call call = check(outputs, inputs, elements, stream, kept);
  launch(call, stream_for(call, stream));
}

std::optional<Call> Launcher::bind(nb::handle outputs, nb::handle inputs,
                                   std::optional<std::int64_t> elements) {
  std::vector<nb::tuple> kept;
  Call call = check(outputs, inputs, elements, {}, kept);
  if (place_.is_gpu() && std::ranges::any_of(call.arguments_, &Call::Argument::is_list)) {
    // This saves the copy later, when a capture may be under way.
    tables_.table_for(addresses_of_vectors(call), true);
  }
  for (Call::Argument& argument : call.arguments_) {
    if (!argument.on_host && argument.library == nullptr) return {};
    argument.array.exported = {};
  }
  return call;
}

bool Launcher::launch_if_unchanged(const Call& call, Stream stream) {
  for (const Call::Argument& argument : call.arguments_) {
    const bool is_same =
        argument.on_host
            ? bytes_on_host(argument.given, *argument.slot) == *argument.on_host
            : is_unchanged(argument.given, *argument.library, *argument.slot, argument.array);
    if (!is_same) return false;
  }
  launch(call, stream_for(call, stream));
  return true;
}

void synchronize(const Plan& plan, const Place& place, Stream stream) {
  const bool is_named = stream.value_or(no_ordering) != no_ordering;
  if (!is_named && place.is_gpu()) Library::finish_current_streams(place.ordinal);
  const nb::gil_scoped_release release;
  plan.synchronize(handle_of(is_named ? stream.value_or(0) : 0));
}

Call Launcher::check(nb::handle outputs, nb::handle inputs, std::optional<std::int64_t> elements,
                     Stream stream, std::vector<nb::tuple>& kept) {
  if (elements && (*elements < 0 || *elements > max_elements))
    refuse("elements is {}, but must be from 0 to {}", *elements, max_elements);
  Call call;
  call.arguments_.reserve(slots_.size());
  kept.reserve(3);
  kept.push_back(take(outputs, true, call));
  kept.push_back(take(inputs, false, call));
  const auto list = std::ranges::find(call.arguments_, true, &Call::Argument::is_list);
  if (list != call.arguments_.end()) kept.push_back(take_vectors(list->given, call));
  borrow_arrays(call, stream);
  check_sizes(call, elements);
  check_shapes(call);
  for (const Call::Argument& vector : std::span(call.arguments_).subspan(slots_.size())) {
    for (const Call::Argument& output : std::span(call.arguments_).first(outputs_)) {
      if (overlap(output.array, vector.array))
        refuse("{} overlaps {}", output.slot->name, vector.slot->name);
    }
  }
  return call;
}

nb::tuple Launcher::take(nb::handle arrays, bool are_outputs, Call& call) const {
  const char* role = are_outputs ? "outputs" : "inputs";
  if (!is_list_or_tuple(arrays))
    refuse("the {} are of type {}, but must be a list or a tuple", role,
           nb::inst_name(arrays).c_str());
  nb::tuple given(arrays);
  const auto slots =
      are_outputs ? std::span(slots_).first(outputs_) : std::span(slots_).subspan(outputs_);
  const bool ends_in_workspace = are_outputs && has_workspace_ && given.size() == slots.size() + 1;
  if (given.size() != slots.size() && !ends_in_workspace) {
    std::string names;
    for (const Slot& slot : slots) names += slot.name.substr(slot.name.rfind(' '));
    refuse("the number of {} is {}, but the plan takes {}:{}", role, given.size(), slots.size(),
           names);
  }
  for (std::size_t n = 0; n < slots.size(); ++n) {
    Call::Argument& argument = call.arguments_.emplace_back();
    argument.given = given[n];
    argument.slot = &slots[n];
    if (slots[n].on_host) argument.on_host = bytes_on_host(argument.given, slots[n]);
    argument.is_list = slots[n].type == "pointer" && is_list_or_tuple(argument.given);
  }
  return given;
}

// semtune_apply refuses a count that is out of range.
int Launcher::listed_vectors(const Call& call) const {
  double count = 0;
  if (const auto& bytes = call.arguments_[slots_.size() - 1].on_host)
    bytes->copy(reinterpret_cast<char*>(&count), sizeof(count));
  return count >= 0 && count <= max_listed_vectors ? static_cast<int>(count) : 0;
}

nb::tuple Launcher::take_vectors(nb::handle vectors, Call& call) const {
  nb::tuple given(vectors);
  const std::size_t count = listed_vectors(call);
  if (given.size() < count) {
    refuse("{} is {}, but {} has {} arrays", slots_.back().name, count,
           slots_[slots_.size() - 2].name, given.size());
  }
  for (std::size_t n = 0; n < count; ++n)
    call.arguments_.push_back({.given = given[n], .slot = &vector_slots_[n]});
  return given;
}

// The arrays of known libraries come first, since they decide the stream that the others are given.
void Launcher::borrow_arrays(Call& call, Stream stream) const {
  const auto take_array = [&](Call::Argument& argument, std::intptr_t ready_on) {
    argument.array = borrow(argument.given, argument.library, *argument.slot, place_, ready_on);
    if (argument.array.is_contiguous) return;
    shapes_.attr("refuse_order")(argument.slot->name, argument.array.shape);
  };
  const auto is_array = [](const Call::Argument& one) { return !one.on_host && !one.is_list; };
  for (Call::Argument& argument : call.arguments_) {
    if (is_array(argument)) argument.library = Library::of(argument.given);
    if (argument.library != nullptr) take_array(argument, no_ordering);
  }
  for (Call::Argument& argument : call.arguments_) {
    if (is_array(argument) && argument.library == nullptr)
      take_array(argument, stream == no_ordering ? no_ordering : stream_for(call, stream));
  }
}

Launcher::Count Launcher::count_of(const Call& call, std::optional<std::int64_t> elements) const {
  // With a list, `elements` counts its entries, and the other arrays hold all elements.
  if (elements && !has_list_)
    return {.elements = *elements, .source = "the argument elements", .is_prefix = true};
  if (mesh_elements_) return {.elements = *mesh_elements_, .source = "the numbering"};
  const auto last = slots_.end() - (has_list_ ? 1 : 0);
  const auto first = std::find_if(slots_.begin(), last, [](const Slot& slot) {
    return slot.elements == 1 && !slot.has_strides;
  });
  if (first == last) refuse("no array gives the element count, so pass elements");
  const std::int64_t size = call.arguments_[first - slots_.begin()].array.size;
  if (size % first->values != 0)
    refuse("{} has {} values, which is no multiple of an element's {}", first->name, size,
           first->values);
  return {.elements = size / first->values, .source = first->name};
}

void Launcher::check_sizes(Call& call, std::optional<std::int64_t> elements) const {
  const auto [held, source, is_prefix] = count_of(call, elements);
  for (const Call::Argument& argument :
       std::span(call.arguments_).first(call.arguments_.size() - (has_list_ ? 1 : 0))) {
    if (argument.on_host || argument.is_list || argument.slot->has_strides) continue;
    const Slot& slot = *argument.slot;
    const std::int64_t size = argument.array.size;
    const std::int64_t wanted =
        values_for(slot, held) * (slot.per_listed_vector ? listed_vectors(call) : 1);
    const bool may_be_larger = slot.per_listed_vector || (is_prefix && slot.elements > 0);
    if (may_be_larger ? size >= wanted : size == wanted) continue;
    refuse("{} has {} values, but needs {}{}{}", slot.name, size, may_be_larger ? "at least " : "",
           wanted,
           slot.elements == 0 ? "" : fmt::format(", since {} gives a count of {}", source, held));
  }

  const std::int64_t listed = call.arguments_.back().array.size;
  call.elements_ = has_list_ ? elements.value_or(listed) : held;
  if (has_list_ && call.elements_ > std::min(held, listed)) {
    refuse("{} elements are to be run, but {} has {}, and the arrays hold {}", call.elements_,
           slots_.back().name, listed, held);
  }
}

// The rules are in Python, which is asked only when the shapes are not those of the last call.
void Launcher::check_shapes(const Call& call) {
  const auto shape_of = [](const Call::Argument& one) -> const auto& { return one.array.shape; };
  if (std::ranges::equal(call.arguments_, passed_shapes_, {}, shape_of)) return;
  nb::dict named;
  std::vector<std::vector<std::int64_t>> shapes;
  for (const Call::Argument& argument : call.arguments_) {
    shapes.push_back(shape_of(argument));
    if (!shapes.back().empty()) named[argument.slot->name.c_str()] = shapes.back();
  }
  if (named.size() > 0) shapes_.attr("check")(named);
  passed_shapes_ = std::move(shapes);
}

AddressTables::Addresses Launcher::addresses_of_vectors(const Call& call) const {
  AddressTables::Addresses addresses;
  for (const Call::Argument& vector : std::span(call.arguments_).subspan(slots_.size()))
    addresses.push_back(vector.array.data);
  return addresses;
}

std::intptr_t Launcher::stream_for(const Call& call, Stream stream) const {
  if (!place_.is_gpu()) return 0;
  if (stream && *stream != no_ordering) return *stream;
  StreamOfArrays current(place_);
  for (const Call::Argument& argument : call.arguments_)
    current.add(argument.library, *argument.slot);
  return current.stream();
}

void Launcher::launch(const Call& call, std::intptr_t stream) {
  std::array<void*, max_arrays> pointers{};
  std::array<std::size_t, max_arrays> bytes{};
  const AddressTables::Addresses addresses = addresses_of_vectors(call);
  AddressTables::Table table;
  for (std::size_t n = 0; n < slots_.size(); ++n) {
    const Call::Argument& argument = call.arguments_[n];
    const void* pointer = argument.on_host ? argument.on_host->data() : argument.array.data;
    bytes[n] = argument.on_host ? argument.on_host->size() : argument.array.bytes();
    if (argument.is_list) {
      if (place_.is_gpu()) table = tables_.table_for(addresses, stream == 0);
      pointer = static_cast<const void*>(table ? table->data() : addresses.data());
      bytes[n] = addresses.size() * sizeof(void*);
    }
    pointers[n] = const_cast<void*>(pointer);
  }
  const nb::gil_scoped_release release;
  detail::check(semtune_apply_sized(plan_.get(), call.elements_, pointers.data(), bytes.data(),
                                    static_cast<int>(outputs_), pointers.data() + outputs_,
                                    bytes.data() + outputs_,
                                    static_cast<int>(slots_.size() - outputs_), handle_of(stream)));
}

}  // namespace semtune::python
