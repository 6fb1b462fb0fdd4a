// A wave whose threads each load their own interleaved values touches many cache lines with every
// instruction. With `team`, an element's threads load all its values in the order of the addresses,
// and pass them round through the wave. On an H100 a smaller team gains nothing, and nor does going
// through shared memory.
#pragma once

#include "element/shape.h"
#include "platform/lanes.h"

namespace kernel {

constexpr int team = element_points;

// Gives the n for which n * team leaves 1 when it is divided by an odd count.
constexpr int inverse_of_team(int count) {
  int n = 0;
  while ((n * team - 1) % count != 0) ++n;
  return n;
}

// `own` is this thread's first value. An even count is padded to an odd one, for then the threads
// find their values of one component in different lanes.
template <int Components>
SEMTUNE_INLINE void load_as_team(const real* own, real* values) {
  constexpr int count = Components | 1;
  constexpr int inverse = inverse_of_team(count);
  const unsigned member = static_cast<unsigned>(thread_index()) % team;
  const real* const first = own - member * Components;
  real held[count];
  SEMTUNE_UNROLL
  for (int n = 0; n < count; ++n) {
    const unsigned place = n * team + member;
    held[n] = load(first + place - (count > Components ? (place + 1) / count : 0));
  }
  // This lane has component c as its value (c - member) * inverse. Only constants can index
  // registers, so it rotates them by each bit of its number.
  SEMTUNE_UNROLL
  for (int step = 1; step < team; step *= 2) {
    real rotated[count];
    SEMTUNE_UNROLL
    for (int n = 0; n < count; ++n) {
      const real here = held[n];
      const real behind = held[(n + count - step * inverse % count) % count];
      rotated[n] = (member & step) != 0 ? behind : here;
    }
    SEMTUNE_UNROLL
    for (int n = 0; n < count; ++n) held[n] = rotated[n];
  }
  SEMTUNE_UNROLL
  for (int c = 0; c < Components; ++c)
    values[c] = from_lane<team>(held[c * inverse % count], (member * count + c) % team);
}

SEMTUNE_INLINE_IF_USED void read_as_team(const Arguments& arguments, Offset point,
                                         Coefficients& coefficients) {
  coefficients.read<true>(arguments, point, 0);
  for_each_index(Count<first_input, array_count>{}, [&](auto array) {
    constexpr int n = decltype(array)::value;
    if constexpr (constexpr int room = room_in_stage(array_specs[n], sizeof(real)); room > 0) {
      real* const values = coefficients.value + first_value_of<n - first_input>();
      if constexpr (room > 1 && array_specs[n].layout == Layout::interleaved) {
        load_as_team<components_of(array_specs[n])>(Component<n>(arguments, 0).address(point, 0),
                                                    values);
      } else {
        Component<n>::read_all(arguments, point, 0, values);
      }
    }
  });
}

}  // namespace kernel
