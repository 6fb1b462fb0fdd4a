#include "model/problem.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::core {

int Problem::value_bytes(const Array& array) const {
  if (array.content == Content::reals) return real_bytes();
  return array.content == Content::bytes ? 1 : 8;
}

std::vector<Footprint> Problem::footprints() const {
  std::vector<Footprint> result;
  for (const Array& array : op.arrays()) {
    const int values = array.extent == Extent::point ? element_points() : array.values;
    const int elements = array.extent == Extent::cluster ? cluster : 1;
    result.push_back({.bytes = std::int64_t{values} * value_bytes(array),
                      .elements = array.extent == Extent::uniform ? 0 : elements,
                      .value_bytes = value_bytes(array)});
  }
  return result;
}

std::string Problem::title() const {
  std::string text = fmt::format("{} {}", op.name, name_of(precision));
  if (lx() > 0) text += fmt::format(" lx {}", lx());
  if (cluster > 0) text += fmt::format(" cluster {}", cluster);
  return text;
}

void check_lx(std::int64_t lx) {
  if (lx < min_lx || lx > max_lx) {
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but must be from {} to {}", lx, min_lx, max_lx);
  }
}

std::vector<int> size_classes(Backend backend) {
  if (backend == Backend::cpu) return {15, 17, 19, 21};
  return {15, 17, 19, 21, 23};
}

int size_class_for(const Problem& problem, Backend backend, std::optional<std::int64_t> elements) {
  const std::vector<int> classes = size_classes(backend);
  if (!elements) return classes.back();
  const double points = static_cast<double>(*elements) * problem.element_points();
  const auto fits = [&](int size_class) { return points < std::ldexp(1.0, size_class + 1); };
  const auto found = std::ranges::find_if(classes, fits);
  return found != classes.end() ? *found : classes.back();
}

std::int64_t elements_for_points(const Problem& problem, std::int64_t points) {
  return std::max<std::int64_t>(1, points / problem.element_points());
}

}  // namespace semtune::core
