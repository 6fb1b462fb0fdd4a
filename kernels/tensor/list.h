// A call runs over `count` positions. They are the elements, or the places in a list of elements.
#pragma once

#include "platform/atomic.h"
#include "platform/fault.h"

namespace kernel {

// Counts elements or values from the start of a launch's arrays. A launch is cut so that 32 bits
// will do, but a list can reach anywhere.
#if SEMTUNE_ELEMENT_LIST
using Offset = uint64;
#else
using Offset = unsigned;
#endif

// The first element takes the place of one that lies outside the arrays.
SEMTUNE_INLINE Offset element_at([[maybe_unused]] const Arguments& arguments, unsigned position) {
#if SEMTUNE_ELEMENT_LIST
  const auto element = static_cast<unsigned>(arguments.indices(0)[position]);
  return element < arguments.listable_elements ? element : 0;
#else
  return position;
#endif
}

#if !defined(SEMTUNE_CPU)
// Calls `ask` with the element that will take this one's place, if there is one. Blocks start in
// order, so it is about a full GPU further on, and its data can be on the way while this one ends.
template <int BlockElements, class Ask>
SEMTUNE_INLINE void for_successor(const Arguments& arguments, unsigned position, const Ask& ask) {
  constexpr int resident = at_least_one(SEMTUNE_KNOB_OCCUPANCY) * BlockElements;
  const unsigned next = position + arguments.compute_units * resident;
  if (next < arguments.count) ask(element_at(arguments, next));
}

// Reports a bad number in the list, which the host cannot see. Each position leaves its number in a
// table, and looks at the one that was there before. That is held against the list itself, so the
// table needs no clearing, and what other calls leave in it is harmless.
SEMTUNE_INLINE void check_list([[maybe_unused]] const Arguments& arguments) {
#if SEMTUNE_ELEMENT_LIST
  if (arguments.list_places == nullptr || arguments.stage != 0) return;
  const int* const list = arguments.indices(0) - arguments.count_before;
  const auto end = static_cast<unsigned>(arguments.count_before + arguments.count);
  SEMTUNE_ROLLED
  for (unsigned position = arguments.count_before + block_index() * threads + thread_index();
       position < end; position += block_count() * threads) {
    const auto element = static_cast<unsigned>(list[position]);
    if (element >= arguments.listable_elements) {
      report_fault(arguments, Fault::element_out_of_range, element);
      continue;
    }
    const unsigned other = atomic_exchange(
        in_global_memory(arguments.list_places)[element % arguments.list_place_count], position);
    if (other != position && other < end && list[other] == list[position])
      report_fault(arguments, Fault::element_repeated, element);
  }
#endif
}
#endif

}  // namespace kernel
