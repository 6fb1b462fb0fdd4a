#include <algorithm>
#include <bit>

#include "space/element_shape.hpp"

namespace semtune::core {
namespace {

// An element's scratch is on the stack, and glibc can give a thread as little as 2 MiB.
constexpr int max_scratch_bytes = 3 << 19;

int native_lanes(const Problem& problem, const Target& target) {
  return target.wave_size * 4 / problem.real_bytes();
}

LaunchShape shape(const Problem& problem, const Target& target, const Strategy& strategy) {
  const int width = strategy["width"];
  const int most = native_lanes(problem, target);
  if (width != 0 && (width > most || !std::has_single_bit(static_cast<unsigned>(width)))) {
    fail(SEMTUNE_BAD_PIN, "width must be a power of two up to {}, or 0 for the widest", most);
  }
  check_even_odd(problem, strategy);
  const int cubes = slots(problem.op) + flux_slots(problem.op) + direct_slots(problem.op);
  const int scratch = cubes * problem.element_points() * problem.real_bytes();
  if (scratch > max_scratch_bytes) {
    fail(SEMTUNE_BAD_PIN, "an element would need {} bytes of stack, and the limit is {}", scratch,
         max_scratch_bytes);
  }
  return {};
}

std::vector<Strategy> proposals(const Problem& problem, const Target& target, bool exhaustive) {
  // Narrower vectors can pay where wide ones overlap, or slow the clock.
  std::vector<int> widths{0};
  const int lanes = native_lanes(problem, target);
  const bool worth_narrower = exhaustive || problem.lx() % lanes != 0 || target.wave_size > 8;
  if (worth_narrower && lanes > 2) widths.push_back(lanes / 2);

  std::vector<Strategy> list;
  for (const int width : widths) {
    for (const int evenodd : {0, 1}) {
      for (const int prefetch : {0, 1}) {
        list.push_back(make_strategy(
            "simd", {{"width", width}, {"evenodd", evenodd}, {"prefetch", prefetch}}));
      }
    }
  }
  return list;
}

}  // namespace

Family simd_family() {
  return {.name = "simd",
          .habitat = Habitat::cpu,
          .knobs = {{.name = "width", .most = 16}, {.name = "evenodd"}, {.name = "prefetch"}},
          .shape = shape,
          .proposals = proposals};
}

}  // namespace semtune::core
