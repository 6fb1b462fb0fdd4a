// groups: gives each point the combined value of its node's points, in place and in one pass. A
// thread takes a whole node, so no two touch the same point. A block takes the nodes whose last
// point lies in its tiles of elements; their other points were in the cache a little earlier.
// src/kinds/numbering/tables.hpp describes the tables.
#pragma once

#include "common/runs.h"
#include "platform/bits.h"

// The operator's source, which defines kernel::op::combine.
#include "operator.h"

namespace kernel {

constexpr int tiles_per_block = SEMTUNE_KNOB_TILES;
constexpr int tile_points = SEMTUNE_TILE_POINTS;

// Says where a tile's entries begin in each list. The next tile's say where they end.
using Starts = IndexRun<4>;
constexpr int pairs = 0, quads = 1, octets = 2, large = 3;

SEMTUNE_INLINE OutputArray field(const Arguments& arguments, int n) {
  return OutputArray(in_global_memory(arguments.output(n).as()));
}

// A minimum or a maximum mostly finds a node's points equal, and then needs no store.
SEMTUNE_INLINE bool stays(real value, real result) {
  return SEMTUNE_PICKS_A_VALUE != 0 && with_bits_of<uint64>(static_cast<double>(value)) ==
                                           with_bits_of<uint64>(static_cast<double>(result));
}

// The entry has `Width` points. More than half of them exist, and the rest are negative.
template <int Width>
SEMTUNE_INLINE void combine_group(const Arguments& arguments, const int* entry) {
  constexpr int piece = lesser(Width, 4);
  int points[Width];
  SEMTUNE_UNROLL
  for (int first = 0; first < Width; first += piece) {
    const IndexRun<piece> run = load_indices<piece>(entry + first);
    SEMTUNE_UNROLL
    for (int q = 0; q < piece; ++q) points[first + q] = run.value[q];
  }
  const auto exists = [&](int q) { return q <= Width / 2 || points[q] >= 0; };
  real results[outputs];
  bool all_stay = true;
  SEMTUNE_UNROLL
  for (int n = 0; n < outputs; ++n) {
    real values[Width];
    SEMTUNE_UNROLL
    for (int q = 0; q < Width; ++q) values[q] = exists(q) ? field(arguments, n)[points[q]] : 0;
    results[n] = values[0];
    SEMTUNE_UNROLL
    for (int q = 1; q < Width; ++q)
      results[n] = exists(q) ? op::combine(results[n], values[q]) : results[n];
    SEMTUNE_UNROLL
    for (int q = 0; q < Width; ++q)
      all_stay = all_stay && stays(exists(q) ? values[q] : results[n], results[n]);
  }
  if (all_stay) return;
  SEMTUNE_UNROLL
  for (int n = 0; n < outputs; ++n) {
    SEMTUNE_UNROLL
    for (int q = 0; q < Width; ++q) {
      if (exists(q)) field(arguments, n)[points[q]] = results[n];
    }
  }
}

// The entry says where the node's points begin and end in the table.
SEMTUNE_INLINE void combine_large(const Arguments& arguments, const int* table, const int* entry) {
  SEMTUNE_UNROLL
  for (int n = 0; n < outputs; ++n) {
    const OutputArray values = field(arguments, n);
    real result = values[table[entry[0]]];
    SEMTUNE_ROLLED
    for (int q = entry[0] + 1; q < entry[1]; ++q) result = op::combine(result, values[table[q]]);
    SEMTUNE_ROLLED
    for (int q = entry[0]; q < entry[1]; ++q) values[table[q]] = result;
  }
}

SEMTUNE_INLINE int tile_count(const Arguments& arguments) {
  return static_cast<int>((arguments.count + SEMTUNE_TILE_ELEMENTS - 1) / SEMTUNE_TILE_ELEMENTS);
}

// The team's threads take the block's nodes in turn, the longest ones first.
SEMTUNE_INLINE void run_block(const Arguments& arguments, int number, int member, int team) {
  const int* const table = arguments.indices(1);
  const int first_tile = number * tiles_per_block;
  const Starts begin = load_indices<4>(arguments.indices(0) + 4 * first_tile);
  const Starts end = load_indices<4>(
      arguments.indices(0) + 4 * lesser(first_tile + tiles_per_block, tile_count(arguments)));
  int turn = member;
  const auto for_each_entry = [&](int list, int width, const auto& body) {
    const int entries = (end.value[list] - begin.value[list]) / width;
    SEMTUNE_ROLLED
    for (; turn < entries; turn += team) body(table + begin.value[list] + turn * width);
    turn -= entries;
  };
  for_each_entry(large, 2, [&](const int* entry) { combine_large(arguments, table, entry); });
  for_each_entry(octets, 8, [&](const int* entry) { combine_group<8>(arguments, entry); });
  for_each_entry(quads, 4, [&](const int* entry) { combine_group<4>(arguments, entry); });
  for_each_entry(pairs, 2, [&](const int* entry) { combine_group<2>(arguments, entry); });
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* arguments, int64 begin, int64 end) {
  for (int64 number = begin; number < end; ++number)
    run_block(*arguments, static_cast<int>(number), 0, 1);
}
#else
// The points of a node are scattered, but asking for whole tiles makes the memory see a stream.
// `prefetch` counts the blocks per compute unit by which the request runs ahead, from 1 for none.
SEMTUNE_INLINE void prefetch_tiles(const Arguments& arguments) {
  constexpr int block_points = tiles_per_block * tile_points;
  const unsigned ahead = block_index() + (SEMTUNE_KNOB_PREFETCH - 1) * arguments.compute_units;
  if (ahead + 1 >= block_count()) return;
  SEMTUNE_UNROLL
  for (int n = 0; n < outputs; ++n)
    arguments.output(n).from(ahead * block_points).prefetch(block_points, thread_index(), threads);
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  if constexpr (SEMTUNE_KNOB_PREFETCH > 0 && !runs_on_amd) prefetch_tiles(arguments);
  run_block(arguments, static_cast<int>(block_index()), thread_index(), threads);
}
#endif

}  // namespace kernel
