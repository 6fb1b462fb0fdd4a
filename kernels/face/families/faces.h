// faces: updates one layer inside each of an element's six faces from another layer. A thread takes
// whole points, so that it can apply the faces in order where their layers cross.
#pragma once

#include "common/arrays.h"

namespace kernel {

constexpr int nodes_1d = SEMTUNE_NODES_1D;
constexpr int to_depth = SEMTUNE_TO_DEPTH;
constexpr int from_depth = SEMTUNE_FROM_DEPTH;
constexpr int faces = 6;
constexpr int width = at_least_one(nodes_1d - 2);
constexpr int items_per_element = faces * width * width;
constexpr int block = SEMTUNE_KNOB_BLOCK;
constexpr int values = SEMTUNE_KNOB_VALUES;

// The faces are the low and the high one along r, then along s, and then along t.
SEMTUNE_INLINE constexpr int layer_of(int face, int depth) {
  return face % 2 == 0 ? depth : nodes_1d - 1 - depth;
}

// Holds a point's new value, unless the item is spare or an earlier face has that point.
struct Update {
  bool exists;
  unsigned point;
  real value;
};

SEMTUNE_INLINE Update update_of(const Arguments& arguments, unsigned item) {
  const unsigned element = item / items_per_element;
  if (nodes_1d == 2 || element >= arguments.count) return {};
  const int own_face = static_cast<int>(item / (width * width) % faces);
  const int fast = 1 + static_cast<int>(item % width);
  const int slow = 1 + static_cast<int>(item / width % width);
  const int layer = layer_of(own_face, to_depth);
  const int normal = own_face / 2;
  const int middle = normal == 0 ? fast : slow;
  const int index[3]{normal == 0 ? layer : fast, normal == 1 ? layer : middle,
                     normal == 2 ? layer : slow};
  const unsigned point = element * nodes_1d * nodes_1d * nodes_1d + index[0] +
                         nodes_1d * (index[1] + nodes_1d * index[2]);

  const InputArray source = inputs == 3 ? arguments.input(0) : InputArray(arguments.output(0).as());
  const auto keep = static_cast<real>(arguments.scalar(inputs - 2));
  const auto take = static_cast<real>(arguments.scalar(inputs - 1));
  // The outermost layers do not cross inside the faces.
  if constexpr (to_depth == 0) {
    const int stride = (normal > 0 ? nodes_1d : 1) * (normal > 1 ? nodes_1d : 1);
    return {true, point,
            fma(keep, arguments.output(0)[point],
                take * source[point + (layer_of(own_face, from_depth) - layer) * stride])};
  }
  SEMTUNE_UNROLL
  for (int face = 0; face < faces; ++face) {
    if (face < own_face && index[face / 2] == layer_of(face, to_depth)) return {};
  }
  real value = arguments.output(0)[point];
  SEMTUNE_UNROLL
  for (int face = 0; face < faces; ++face) {
    const int stride = (face >= 2 ? nodes_1d : 1) * (face >= 4 ? nodes_1d : 1);
    if (index[face / 2] != layer_of(face, to_depth)) continue;
    value = fma(keep, value,
                take * source[point + (layer_of(face, from_depth) - index[face / 2]) * stride]);
  }
  return {true, point, value};
}

// All the loads go ahead of the stores. No point that is written is read by another item.
SEMTUNE_INLINE void run_thread(const Arguments& arguments, unsigned first_item) {
  Update updates[values];
  SEMTUNE_UNROLL
  for (int n = 0; n < values; ++n) updates[n] = update_of(arguments, first_item + n * block);
  SEMTUNE_UNROLL
  for (const Update& update : updates) {
    if (update.exists) arguments.output(0)[update.point] = update.value;
  }
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* arguments, int64 begin, int64 end) {
  for (int64 number = begin; number < end; ++number) {
    for (int thread = 0; thread < block; ++thread)
      run_thread(*arguments, number * block * values + thread);
  }
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  run_thread(arguments, block_index() * block * values + thread_index());
}
#endif

}  // namespace kernel
