#pragma once

#include "platform/memory.h"

namespace kernel {

// A call runs over `count` positions. They are the elements, or the places in a list of elements.
SEMTUNE_INLINE unsigned element_at([[maybe_unused]] const Arguments& arguments, unsigned position) {
  if constexpr (SEMTUNE_ELEMENT_LIST == 0) return position;
  // Nothing on the host sees the list, and a number past this would wrap around in `locate`.
  const auto element = static_cast<unsigned>(index_array(arguments, 0)[position]);
  if (element >= SEMTUNE_MOST_LISTED_ELEMENTS) stop_the_kernel();
  return element;
}

}  // namespace kernel
