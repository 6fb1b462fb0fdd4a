#include "space/vector_knobs.hpp"

namespace semtune::core {
namespace {

LaunchShape shape(const Problem& /*problem*/, const Target& target, const Strategy& strategy) {
  const bool gpu = target.is_gpu();
  return {.threads = threads_for(target, strategy),
          .elements_per_block = strategy["block"] * strategy["values"],
          .shared_bytes = gpu ? 8 * (strategy["block"] + 1) : 0,
          .launches = gpu ? strategy["launches"] : 2,
          .blocks_per_unit = strategy["grid"]};
}

std::vector<Strategy> proposals(const Problem& /*problem*/, const Target& target, bool exhaustive) {
  std::vector<Strategy> list{make_strategy("reduce")};
  const auto add = [&](int block, int values, int grid, int combine, int launches) {
    list.push_back(make_strategy("reduce", {{"block", block},
                                            {"values", values},
                                            {"grid", grid},
                                            {"combine", combine},
                                            {"launches", launches}}));
  };
  if (!target.is_gpu()) {
    // Few enough running sums to stay in registers, and long stretches for the prefetcher.
    for (const int block : {16, 8}) add(block, 1024, 1, 0, 1);
    return list;
  }
  add(256, 8, 0, 0, 2);
  for (int variant = 0; variant < 4; ++variant) {
    const int combine = variant / 2;
    const int launches = 1 + variant % 2;
    add(256, 8, 0, combine, launches);
    if (variant > 0 && !exhaustive) continue;
    for (const int values : {8, 16, 4}) {
      for (const int block : {512, 1024, 256}) {
        for (const int threads_per_unit : {1024, 2048})
          add(block, values, threads_per_unit / block, combine, launches);
      }
    }
    for (const int block : {128, 256, 512}) add(block, 32, 512 / block, combine, launches);
    for (const int block : {128, 256, 512}) add(block, 4, 1, combine, launches);
  }
  add(512, 8, 2, 0, 2);
  add(1024, 8, 2, 0, 2);
  return list;
}

}  // namespace

Family reduce_family() {
  return {
      .name = "reduce",
      .kind = Kind::reduce,
      .habitat = Habitat::both,
      .knobs = {block_knob(),
                {.name = "values", .fallback = 8, .least = 1, .most = 1024, .power_of_two = true},
                {.name = "grid", .most = 64},
                combine_knob(),
                {.name = "launches", .fallback = 1, .least = 1, .most = 2}},
      .shape = shape,
      .proposals = proposals};
}

}  // namespace semtune::core
