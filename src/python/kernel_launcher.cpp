#include "python/kernel_launcher.hpp"

namespace semtune::python {

void KernelLauncher::launch(const std::vector<std::int64_t>& sizes, const nb::tuple& arguments,
                            Stream stream) const {
  std::vector<Library*> libraries(slots_.size());
  StreamOfArrays current(place_);
  const bool is_named = stream.value_or(no_ordering) != no_ordering;
  for (std::size_t n = 0; n < slots_.size(); ++n) {
    if (!slots_[n].on_host) libraries[n] = Library::of(arguments[n]);
    if (!is_named) current.add(libraries[n], slots_[n]);
  }
  const std::intptr_t chosen = is_named ? stream.value_or(0) : current.stream();

  std::vector<Borrowed> arrays;
  std::vector<const void*> pointers;
  std::vector<std::size_t> bytes;
  for (std::size_t n = 0; n < slots_.size(); ++n) {
    if (slots_[n].on_host) {
      const auto value = nb::cast<nb::bytes>(arguments[n]);
      pointers.push_back(value.data());
      bytes.push_back(value.size());
      continue;
    }
    const Borrowed& array =
        arrays.emplace_back(borrow(arguments[n], libraries[n], slots_[n], place_,
                                   stream == no_ordering ? no_ordering : chosen));
    if (!array.is_contiguous) refuse("{} is not C-contiguous", slots_[n].name);
    pointers.push_back(array.data);
    bytes.push_back(array.bytes());
  }
  const nb::gil_scoped_release release;
  detail::check(semtune_launch_sized(plan_.get(), sizes.data(), static_cast<int>(sizes.size()),
                                     pointers.data(), bytes.data(), static_cast<int>(slots_.size()),
                                     handle_of(chosen)));
}

}  // namespace semtune::python
