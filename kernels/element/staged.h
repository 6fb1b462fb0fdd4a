// With `stage`, the coefficients of a thread's next point wait in shared memory. Loading them ahead
// would take registers, of which a heavy function has none to spare. The threads of a team, which
// have neighbouring points, also copy an interleaved array in the order of its addresses.
#pragma once

#include "element/shape.h"
#include "platform/staging.h"

namespace kernel {

constexpr int stages = SEMTUNE_KNOB_STAGE;
constexpr int values_of_stage = shape.stage_for(threads);

// As a base class, it takes no room if nothing is staged.
template <int Values = stages * values_of_stage>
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

constexpr bool is_copied_by_team(const ArraySpec& array) {
  return room_in_stage(array, sizeof(real)) > 1 && array.layout == Layout::interleaved;
}

// Serves one thread, whose team has `Team` neighbouring points in each turn.
template <int Team>
class Stages {
 public:
  template <int Values>
  SEMTUNE_INLINE Stages(const Arguments& arguments, [[maybe_unused]] StageMemory<Values>& memory)
      : arguments_(arguments) {
    if constexpr (Values > 0) memory_ = memory.staged;
  }

  // Starts to copy the point of one turn.
  SEMTUNE_INLINE void request(int turn, Offset first, int step) const {
    for_each_staged_array(turn, [&](auto array, real* room) {
      constexpr int n = decltype(array)::value;
      constexpr int components = components_of(array_specs[n]);
      const unsigned member = static_cast<unsigned>(thread_index()) % Team;
      SEMTUNE_UNROLL
      for (int c = 0; c < components; ++c) {
        if constexpr (is_copied_by_team(array_specs[n])) {
          const unsigned value = member + c * Team;
          const unsigned gaps = components % 2 == 0 ? value / components : 0;
          start_copy(room + (thread_index() - member) * (components | 1) + value + gaps,
                     Component<n>(arguments_, 0).address(first - member, step) + value);
        } else {
          start_copy(room + c * threads + thread_index(),
                     Component<n>(arguments_, c).address(first, step));
        }
      }
    });
  }

  // Reads the point that was requested for this turn. request_next() is called as soon as there is
  // room for the next one.
  template <class Next>
  SEMTUNE_INLINE void take(int turn, Offset first, int step, Coefficients& coefficients,
                           const Next& request_next) const {
    finish_copies();
    team_barrier();
    if constexpr (stages > 1) request_next();
    for_each_staged_array(turn, [&](auto array, const real* room) {
      constexpr int n = decltype(array)::value;
      constexpr int components = components_of(array_specs[n]);
      SEMTUNE_UNROLL
      for (int c = 0; c < components; ++c)
        coefficients.value[first_value_of<n - first_input> + c] =
            room[is_copied_by_team(array_specs[n]) ? thread_index() * (components | 1) + c
                                                   : c * threads + thread_index()];
    });
    coefficients.template read<true>(arguments_, first, step);
    if constexpr (stages == 1) {
      team_barrier();
      request_next();
    }
  }

 private:
  template <class Body>
  SEMTUNE_INLINE void for_each_staged_array(int turn, const Body& body) const {
    for_each_index(Count<first_input, array_count>{}, [&](auto array) {
      constexpr int n = decltype(array)::value;
      if constexpr (room_in_stage(array_specs[n], sizeof(real)) > 0)
        body(array, memory_ + turn % at_least_one(stages) * values_of_stage +
                        Index<room_before(n)>::value * threads);
    });
  }

  static SEMTUNE_INLINE void team_barrier() {
    if constexpr (arrays_where(is_copied_by_team) != 0)
      wave_size % Team == 0 ? wave_barrier() : block_barrier();
  }

  const Arguments& arguments_;
  real* memory_ = nullptr;
};

}  // namespace kernel
