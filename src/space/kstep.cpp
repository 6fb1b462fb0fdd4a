#include <algorithm>

#include "space/element_shape.hpp"
#include "space/gpu_limits.hpp"

namespace semtune::core {
namespace {

bool element_fits_wave(const Problem& problem, const Target& target) {
  return target.wave_size % problem.plane_points() == 0;
}

LaunchShape block_of(const Problem& problem, int eb, int pad) {
  const int planes = std::max(1, problem.op.fields + 2 * flux_slots(problem.op));
  const int plane = problem.lx() * (problem.lx() + pad);
  return {.threads = eb * problem.plane_points(),
          .elements_per_block = eb,
          .shared_bytes = (1 + planes * eb) * plane * problem.real_bytes()};
}

LaunchShape shape(const Problem& problem, const Target& target, const Strategy& strategy) {
  if (strategy["barrier"] == 1 && !element_fits_wave(problem, target)) {
    fail(SEMTUNE_BAD_PIN, "barrier=wave needs lx squared ({}) to divide the wave size ({})",
         problem.plane_points(), target.wave_size);
  }
  check_packed(problem, target, strategy);
  return block_of(problem, strategy["eb"], strategy["pad"]);
}

std::vector<Strategy> proposals(const Problem& problem, const Target& target, bool exhaustive) {
  const auto filling = [&](int waves) {
    return std::max(1, waves * target.wave_size / problem.plane_points());
  };
  const int wave = element_fits_wave(problem, target) ? 1 : 0;
  const int packed = can_pack(problem, target) ? 1 : 0;
  const int odd_rows = 1 - problem.lx() % 2;
  const int address = address_forms(target).front();

  std::vector<Strategy> list{make_strategy("kstep")};
  const auto add = [&](int eb, int pad, int barrier, int pack, int form, int registers) {
    const int occupancy =
        registers == 0 ? 0 : occupancy_for(target, block_of(problem, eb, pad), registers);
    list.push_back(make_strategy("kstep", {{"eb", eb},
                                           {"pad", pad},
                                           {"barrier", barrier},
                                           {"packed", pack},
                                           {"address", form},
                                           {"occupancy", occupancy}}));
  };
  // Every mechanism on, in each block size; then each in turn the other way.
  for (const int eb : {filling(4), 1, filling(8)}) add(eb, odd_rows, wave, packed, address, 0);
  add(filling(4), odd_rows, wave, packed, address, 128);
  add(filling(4), 0, wave, packed, address, 0);
  add(filling(4), odd_rows, 0, packed, address, 0);
  add(filling(4), odd_rows, wave, 0, address, 0);
  add(filling(4), odd_rows, wave, packed, 0, 0);
  if (!exhaustive) return list;

  for (const int eb : {1, filling(4), filling(8)}) {
    for (const int form : address_forms(target)) {
      for (const int registers : {0, 168, 128}) {
        for (int on = 0; on < 8; ++on) {
          add(eb, odd_rows & on, wave & (on >> 1), packed & (on >> 2), form, registers);
        }
      }
    }
  }
  return list;
}

}  // namespace

Family kstep_family() {
  return {.name = "kstep",
          .share = 2,
          .knobs = {{.name = "eb", .fallback = 1, .least = 1, .most = max_block_threads},
                    {.name = "pad"},
                    {.name = "barrier", .keywords = {"block", "wave"}},
                    {.name = "packed"},
                    occupancy_knob(),
                    address_knob()},
          .shape = shape,
          .proposals = proposals};
}

}  // namespace semtune::core
