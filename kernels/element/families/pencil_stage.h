// With `stage`, the coefficients of the next plane wait in shared memory. Loading them ahead would
// take registers, of which a heavy function has none to spare. The threads of an element also copy
// an interleaved array in the order of its addresses. On an H200 a second buffer is slower.
#pragma once

#include "element/shape.h"
#include "platform/staging.h"

namespace kernel {

constexpr bool is_staged = SEMTUNE_KNOB_STAGE == 1;
constexpr int values_of_stage = is_staged ? shape.stage_for(threads) : 0;

// As a base class, it takes no room if nothing is staged.
template <int Values>
struct StageMemory {
  real staged[Values];
};
template <>
struct StageMemory<0> {};

constexpr int room_before(int end) {
  int values = 0;
  for (int n = 0; n < end; ++n) values += room_in_stage(array_specs[n], sizeof(real));
  return values;
}

constexpr bool is_copied_together(const ArraySpec& array) {
  return room_in_stage(array, sizeof(real)) > 1 && array.layout == Layout::interleaved;
}

// Serves one thread, whose column starts at the point `first`.
class Stage {
 public:
  template <int Values>
  SEMTUNE_INLINE Stage(const Arguments& arguments, Offset first,
                       [[maybe_unused]] StageMemory<Values>& memory)
      : arguments_(arguments), first_(first) {
    if constexpr (Values > 0) memory_ = memory.staged;
  }

  // Starts to copy plane k.
  SEMTUNE_INLINE_IF_USED void request(int k) const {
    for_each_staged_array([&](auto array, real* room) {
      constexpr int n = decltype(array)::value;
      constexpr int components = components_of(array_specs[n]);
      const unsigned member = static_cast<unsigned>(thread_index()) % plane_points;
      SEMTUNE_UNROLL
      for (int c = 0; c < components; ++c) {
        if constexpr (is_copied_together(array_specs[n])) {
          const unsigned value = member + c * plane_points;
          const unsigned gaps = components % 2 == 0 ? value / components : 0;
          start_copy(
              room + (thread_index() - member) * (components | 1) + value + gaps,
              Component<n>(arguments_, 0).address(first_ - member, k * plane_points) + value);
        } else {
          start_copy(room + c * threads + thread_index(),
                     Component<n>(arguments_, c).address(first_, k * plane_points));
        }
      }
    });
  }

  // Reads plane k, which has been requested, and requests the next.
  SEMTUNE_INLINE_IF_USED void take(int k, Coefficients& coefficients) const {
    finish_copies();
    element_barrier();
    for_each_staged_array([&](auto array, const real* room) {
      constexpr int n = decltype(array)::value;
      constexpr int components = components_of(array_specs[n]);
      SEMTUNE_UNROLL
      for (int c = 0; c < components; ++c)
        coefficients.value[first_value_of<n - first_input>() + c] =
            room[is_copied_together(array_specs[n]) ? thread_index() * (components | 1) + c
                                                    : c * threads + thread_index()];
    });
    coefficients.read<true>(arguments_, first_, k * plane_points);
    element_barrier();
    if (k + 1 < points_1d) request(k + 1);
  }

 private:
  template <class Body>
  SEMTUNE_INLINE void for_each_staged_array(const Body& body) const {
    for_each_index(Count<first_input, array_count>{}, [&](auto array) {
      constexpr int n = decltype(array)::value;
      if constexpr (room_in_stage(array_specs[n], sizeof(real)) > 0)
        body(array, memory_ + Index<room_before(n)>::value * threads);
    });
  }

  static SEMTUNE_INLINE void element_barrier() {
    if constexpr (arrays_where(is_copied_together) != 0)
      wave_size % plane_points == 0 ? wave_barrier() : block_barrier();
  }

  const Arguments& arguments_;
  Offset first_;
  real* memory_ = nullptr;
};

}  // namespace kernel
