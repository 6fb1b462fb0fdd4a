// faces: updates one layer inside each of an element's six faces from another layer. A thread takes
// whole points, so that it can apply the faces in order where their layers cross.
#pragma once

#include "platform/base.h"
#include "platform/bits.h"
#if defined(SEMTUNE_CPU)
#include "platform/vector.h"
#else
#include "platform/block.h"
#endif

namespace kernel {

constexpr int lx = SEMTUNE_LX;
constexpr int to_depth = SEMTUNE_TO_DEPTH;
constexpr int from_depth = SEMTUNE_FROM_DEPTH;
constexpr int faces = 6;
constexpr int width = at_least_one(lx - 2);
constexpr int slots_per_element = faces * width * width;
constexpr int block = SEMTUNE_KNOB_BLOCK;
constexpr int values = SEMTUNE_KNOB_VALUES;

// The faces are the low and the high one along r, then along s, and then along t.
SEMTUNE_INLINE constexpr int layer_of(int face, int depth) {
  return face % 2 == 0 ? depth : lx - 1 - depth;
}

// Holds a point's new value, unless the slot is spare or an earlier face has that point.
struct Update {
  bool exists;
  unsigned point;
  real value;
};

SEMTUNE_INLINE Update update_of(const Arguments& arguments, unsigned slot) {
  const unsigned element = slot / slots_per_element;
  if (lx == 2 || element >= arguments.count) return {};
  const int own_face = static_cast<int>(slot / (width * width) % faces);
  const int fast = 1 + static_cast<int>(slot % width);
  const int slow = 1 + static_cast<int>(slot / width % width);
  const int layer = layer_of(own_face, to_depth);
  const int normal = own_face / 2;
  const int middle = normal == 0 ? fast : slow;
  const int index[3]{normal == 0 ? layer : fast, normal == 1 ? layer : middle,
                     normal == 2 ? layer : slow};
  const unsigned point = element * lx * lx * lx + index[0] + lx * (index[1] + lx * index[2]);

  const real* const source = inputs == 3 ? arguments.input[0] : arguments.output[0];
  const auto keep = static_cast<real>(with_bits_of<double>(arguments.input[inputs - 2]));
  const auto take = static_cast<real>(with_bits_of<double>(arguments.input[inputs - 1]));
  // The outermost layers do not cross inside the faces.
  if constexpr (to_depth == 0) {
    const int stride = (normal > 0 ? lx : 1) * (normal > 1 ? lx : 1);
    return {true, point,
            fma(keep, arguments.output[0][point],
                take * source[point + (layer_of(own_face, from_depth) - layer) * stride])};
  }
  SEMTUNE_UNROLL
  for (int face = 0; face < faces; ++face) {
    if (face < own_face && index[face / 2] == layer_of(face, to_depth)) return {};
  }
  real value = arguments.output[0][point];
  SEMTUNE_UNROLL
  for (int face = 0; face < faces; ++face) {
    const int stride = (face >= 2 ? lx : 1) * (face >= 4 ? lx : 1);
    if (index[face / 2] != layer_of(face, to_depth)) continue;
    value = fma(keep, value,
                take * source[point + (layer_of(face, from_depth) - index[face / 2]) * stride]);
  }
  return {true, point, value};
}

// All the loads go ahead of the stores. No point that is written is read by another slot.
SEMTUNE_INLINE void run_thread(const Arguments& arguments, unsigned first_slot) {
  Update updates[values];
  SEMTUNE_UNROLL
  for (int n = 0; n < values; ++n) updates[n] = update_of(arguments, first_slot + n * block);
  SEMTUNE_UNROLL
  for (const Update& update : updates) {
    if (update.exists) arguments.output[0][update.point] = update.value;
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void semtune_kernel(const Arguments* arguments, int64 begin, int64 end) {
  for (int64 number = begin; number < end; ++number) {
    for (int thread = 0; thread < block; ++thread)
      run_thread(*arguments, number * block * values + thread);
  }
}
#else
SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
  run_thread(arguments, block_index() * block * values + thread_index());
}
#endif

}  // namespace kernel
