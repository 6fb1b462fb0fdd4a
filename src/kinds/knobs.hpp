// The knobs that the families of several kinds have.
#pragma once

#include "kinds/registry.hpp"
#include "model/residency.hpp"

namespace semtune::core {

// These mark a knob as one that does nothing on the other back ends.
inline Knob without_effect_on(std::vector<Backend> backends, Knob knob) {
  knob.no_effect_on = std::move(backends);
  return knob;
}
inline Knob only_on_nvidia(const Knob& knob) {
  return without_effect_on({Backend::hip, Backend::cpu}, knob);
}
inline Knob only_on_amd(const Knob& knob) {
  return without_effect_on({Backend::cuda, Backend::cpu}, knob);
}
inline Knob only_on_gpus(const Knob& knob) { return without_effect_on({Backend::cpu}, knob); }

inline Knob chunk_knob() {
  return {.name = "chunk", .default_value = 256, .least = 1, .most = max_block_threads};
}
inline Knob eb_knob() {
  return {.name = "eb", .default_value = 1, .least = 1, .most = max_block_threads};
}
inline Knob occupancy_knob() { return only_on_gpus({.name = "occupancy", .most = max_occupancy}); }
inline Knob address_knob() {
  return only_on_gpus({.name = "address", .keywords = {"index", "offset"}});
}
inline Knob once_knob() { return only_on_amd({.name = "once"}); }

inline int threads_for(const Target& target, const Strategy& strategy) {
  return target.is_gpu() ? strategy["block"] : 1;
}

// Meets the aim `threads` or `block_waves` with whole elements, as far as shared memory allows.
inline bool fill_block(const Problem& problem, const Target& target, Seed& seed) {
  const auto block = [&] { return seed.family->schedule(problem, target, seed.strategy); };
  const int threads =
      seed.take("threads").value_or(0) + seed.take("block_waves").value_or(0) * target.wave_size;
  int& eb = seed.strategy.knobs["eb"];
  if (threads > 0) eb = std::max(1, threads * eb / block().threads);
  while (eb > 1 && block().shared_bytes > target.max_shared_bytes) eb /= 2;
  return true;
}

}  // namespace semtune::core
