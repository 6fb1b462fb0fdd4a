#include "space/vector_knobs.hpp"

namespace semtune::core {
namespace {

LaunchShape shape(const Problem& problem, const Target& target, const Strategy& strategy) {
  const int value_bytes = problem.value_bytes(problem.op.outputs.front());
  return {.threads = threads_for(target, strategy),
          .elements_per_block = strategy["block"] * strategy["bytes"] / value_bytes};
}

std::vector<Strategy> proposals(const Problem& /*problem*/, const Target& target,
                                bool /*exhaustive*/) {
  // On the CPU they only decide how short an array is left to one thread.
  if (!target.is_gpu())
    return {make_strategy("stream"), make_strategy("stream", {{"block", 1024}, {"bytes", 128}})};
  std::vector<Strategy> list;
  for (const int block : {256, 512, 1024, 128}) {
    for (const int bytes : {16, 32, 64, 8})
      list.push_back(make_strategy("stream", {{"block", block}, {"bytes", bytes}}));
  }
  return list;
}

}  // namespace

Family stream_family() {
  return {
      .name = "stream",
      .kind = Kind::stream,
      .habitat = Habitat::both,
      .knobs = {block_knob(),
                {.name = "bytes", .fallback = 16, .least = 8, .most = 128, .power_of_two = true}},
      .shape = shape,
      .proposals = proposals};
}

}  // namespace semtune::core
