#include "model/workload.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::core {
namespace {

constexpr int least_size_class = 15;
int most_size_class(Backend backend) { return backend == Backend::cpu ? 21 : 23; }

}  // namespace

std::int64_t Workload::elements_in(std::int64_t points) const {
  return std::max<std::int64_t>(1, points / points_per_element);
}

std::int64_t Workload::elements_in_class(int size_class) const {
  return only_class ? 1 : elements_in(std::int64_t{1} << size_class);
}

int Workload::size_class(std::optional<std::int64_t> elements, Backend backend) const {
  if (only_class) return *only_class;
  if (!elements) return most_size_class(backend);
  const double points = static_cast<double>(*elements) * points_per_element;
  int nearest = least_size_class;
  while (nearest < most_size_class(backend) && points >= std::ldexp(1.0, nearest + 1)) nearest += 2;
  return nearest;
}

std::vector<int> Workload::classes(Backend backend) const {
  return only_class ? std::vector{*only_class} : size_classes(backend);
}

std::vector<int> size_classes(Backend backend) {
  std::vector<int> classes;
  for (int size_class = least_size_class; size_class <= most_size_class(backend); size_class += 2)
    classes.push_back(size_class);
  return classes;
}

}  // namespace semtune::core
