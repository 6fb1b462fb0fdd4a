#include "model/problem.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::core {
namespace {

constexpr int least_size_class = 15;
int most_size_class(Backend backend) { return backend == Backend::cpu ? 21 : 23; }

}  // namespace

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
  std::vector<int> classes;
  for (int size_class = least_size_class; size_class <= most_size_class(backend); size_class += 2)
    classes.push_back(size_class);
  return classes;
}

int size_class_of_points(double points, Backend backend) {
  int size_class = least_size_class;
  while (size_class < most_size_class(backend) && points >= std::ldexp(1.0, size_class + 1))
    size_class += 2;
  return size_class;
}

int size_class_for(const Problem& problem, Backend backend, std::optional<std::int64_t> elements) {
  if (!elements) return most_size_class(backend);
  return size_class_of_points(static_cast<double>(*elements) * problem.element_points(), backend);
}

std::int64_t elements_for_points(const Problem& problem, std::int64_t points) {
  return std::max<std::int64_t>(1, points / problem.element_points());
}

}  // namespace semtune::core
