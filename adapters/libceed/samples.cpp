#include "libceed/samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace semtune::ceed {
namespace {

using adapter::Values;

Values component_of(const Space& space, int component, const CeedScalar* array,
                    const adapter::ArrayAccess& access) {
  Values values(space.sampled.size());
  if (array == nullptr) return values;
  const auto [least, most] = std::ranges::minmax(space.sampled);
  const Values between = access.read(
      {.data = array + least + component * space.strides.component, .values = most - least + 1});
  for (std::size_t q = 0; q < values.size(); ++q) {
    const double value = between[space.sampled[q] - least];
    values[q] = std::isfinite(value) ? value : 0;
  }
  return values;
}

}  // namespace

std::vector<double> sample_of(const Operand& operand, const CeedScalar* array,
                              const adapter::ArrayAccess& access, unsigned seed) {
  constexpr double part = 1e-3;
  constexpr double for_zero = 1e-6;
  const Space& space = *operand.space;
  std::minstd_rand engine(seed + 1);
  std::uniform_real_distribution<double> random;
  std::vector<double> sample(space.sampled.size() * space.components);
  for (int c = 0; c < space.components; ++c) {
    const Values values = component_of(space, c, array, access);
    for (std::size_t start = 0; start < values.size(); start += space.places) {
      const Values element = values[std::slice(start, space.places, 1)];
      const double largest = std::abs(element).max();
      // Coordinates must change by little beside the element's size, and not beside their own.
      const double spread = element.max() - element.min();
      const bool varies =
          operand.lx > 0 && spread > std::sqrt(adapter::epsilon(precision)) * largest;
      for (std::size_t q = start; q < start + space.places; ++q) {
        // A value keeps its sign, and its whole part in case it is an index.
        const double value = largest == 0 ? for_zero : values[q];
        sample[q * space.components + c] =
            value + part * random(engine) * (varies ? spread : value);
      }
    }
  }
  return sample;
}

std::vector<double> start_of(const Operand& output) {
  const Space& space = *output.space;
  std::vector<double> values(space.sampled.size() * space.components);
  // This pattern stays mixed when only every second or fourth element is taken.
  for (std::size_t n = 0; n < values.size(); ++n)
    values[n] = std::popcount(n / space.components / space.places) % 2;
  return values;
}

}  // namespace semtune::ceed
