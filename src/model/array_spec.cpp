#include "model/array_spec.hpp"

#include <algorithm>
#include <array>

#include "support/error.hpp"

namespace semtune::core {
namespace {

// An array whose places do not lie in elements has only two strides.
Strides completed(Strides given, int places) {
  if (given.element == 0 || places == 1) given.element = places * given.point;
  return given;
}

Layout layout_with(Strides given, std::int64_t components, std::int64_t places) {
  if (given.point == 1 && given.element == places) return Layout::by_component;
  if (given.element != components * places) return Layout::strided;
  if (given.point == components && given.component == 1) return Layout::interleaved;
  return given.point == 1 && given.component == places ? Layout::by_element : Layout::strided;
}

}  // namespace

void ArraySpec::lay_out(int places_of_element) {
  places = places_of_element;
  const std::int64_t count = components();
  if (given_strides) layout = layout_with(completed(*given_strides, places), count, places);
  if (count == 1 && layout != Layout::strided) layout = Layout::by_component;
  switch (layout) {
    case Layout::by_component:
      strides = {.point = 1, .component = 0, .element = places};
      break;
    case Layout::interleaved:
      strides = {.point = count, .component = 1, .element = count * places};
      break;
    case Layout::by_element:
      strides = {.point = 1, .component = places, .element = count * places};
      break;
    case Layout::strided:
      strides = {.point = count + 1,
                 .component = 1,
                 .element = (count + 1) * places + (places > 1 ? 1 : 0)};
  }
}

ArraySpec ArraySpec::as_given() const {
  ArraySpec array = *this;
  if (given_strides) array.strides = completed(*given_strides, places);
  return array;
}

std::int64_t ArraySpec::elements_within(std::size_t bytes) const {
  const auto first = static_cast<std::size_t>(bytes_for(1));
  if (bytes < first) return 0;
  const bool follows_count = has_components_apart() && strides.component == 0;
  const std::size_t further = (bytes - first) / (follows_count ? first : offset_of(1));
  const std::int64_t most =
      has_components_apart() && !follows_count ? strides.component / extent.values : INT64_MAX;
  return static_cast<std::int64_t>(std::min<std::size_t>(1 + further, most));
}

// Each stride has to pass over all that the smaller ones reach.
void ArraySpec::require_room_between_strides(std::int64_t count) const {
  using Axis = std::pair<std::int64_t, std::int64_t>;
  std::array<Axis, 3> axes{{{strides.point, places},
                            {strides.component, components()},
                            {strides.element, count / places}}};
  std::ranges::sort(axes);
  std::int64_t reach = 0;
  for (const auto& [stride, steps] : axes) {
    if (steps > 1 && stride <= reach) {
      fail(SEMTUNE_BAD_ARGUMENT,
           "the strides of the array {} do not fit its size: with {} points or nodes and {} "
           "components, "
           "the stride {} would have to be at least {}",
           name, count, components(), stride, reach + 1);
    }
    reach += stride * std::max<std::int64_t>(0, steps - 1);
  }
}

}  // namespace semtune::core
