// The launches that one call of apply makes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace semtune::core {

constexpr int max_block_threads = 1024;

// Sizes the grid of one launch: it has `blocks` for every `elements`, and at least one.
struct Launch {
  int blocks = 1;
  int elements = 1;
  // With a limit, the kernel's blocks take the work in turns. 0 is no limit.
  int most_blocks = 0;
  int most_blocks_per_unit = 0;

  // The grid has this many blocks for any count.
  static Launch fixed(int blocks) { return {.blocks = blocks, .most_blocks = blocks}; }

  [[nodiscard]] std::int64_t blocks_for(std::int64_t count, int compute_units) const {
    if (*this == fixed(blocks)) return blocks;
    std::int64_t grid = std::max<std::int64_t>(1, (count * blocks + elements - 1) / elements);
    for (const std::int64_t limit : {most_blocks, most_blocks_per_unit * compute_units}) {
      if (limit > 0) grid = std::min(grid, limit);
    }
    return grid;
  }

  bool operator==(const Launch&) const = default;
};

// Says what a search can learn from a strategy's launch, besides its knobs.
struct BlockShape {
  std::int64_t threads = 1;
  std::vector<std::int64_t> covers;  // the work of one block, in each direction
};

// Lists the launches of a kernel, which run in order. All run the same function on blocks of the
// same size, and it tells them apart by their number, which it gets as `stage`.
struct Schedule {
  int threads = 1;       // per block
  int shared_bytes = 0;  // per block
  std::vector<Launch> launches = std::vector<Launch>(1);
  // A user's kernel has launches of its own, which follow from a call's sizes and from these.
  std::map<std::string, int> knobs;

  bool operator==(const Schedule&) const = default;
};

}  // namespace semtune::core
