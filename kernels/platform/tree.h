// The order in which values are combined everywhere: neighbours first, then neighbouring pairs.
#pragma once

#include "platform/base.h"

namespace kernel {

template <int Count, class Get, class Combine>
SEMTUNE_INLINE auto tree(const Get& get, const Combine& combine, int first = 0) {
  if constexpr (Count == 1) {
    return get(first);
  } else {
    return combine(tree<Count / 2>(get, combine, first),
                   tree<Count / 2>(get, combine, first + Count / 2));
  }
}

}  // namespace kernel
