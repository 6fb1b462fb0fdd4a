#pragma once

#include <cstdint>

#include "services.hpp"

namespace hip_on_cpu {

enum class Order : std::uint8_t { forward, backward, shuffled };

struct Launch {
  const Image* image;
  const void* argument;
  Dimensions grid;
  Dimensions block;
  unsigned wave_size;
  Order order;  // of blocks, of a block's waves, and of a wave's lanes

  [[nodiscard]] unsigned blocks() const { return grid.x * grid.y * grid.z; }
  [[nodiscard]] unsigned threads() const { return block.x * block.y * block.z; }
};

// Runs each block's threads as fibers, on LDS that is filled with NaN. A lane runs alone until it
// meets a barrier or a cross-lane instruction, and a wave until it meets a block barrier: the worst
// that a missing barrier allows. Returns false if the lanes of a wave wait for different things.
bool run(const Launch& launch);

}  // namespace hip_on_cpu
