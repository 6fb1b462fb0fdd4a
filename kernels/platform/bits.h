// Reads the bits of one type as another.
#pragma once

#include "platform/base.h"

namespace kernel {

using uint64 = unsigned long long;

template <class To, class From>
SEMTUNE_INLINE To with_bits_of(From from) {
  To to;
#if defined(SEMTUNE_NVIDIA)
  memcpy(&to, &from, sizeof(To));
#else
  __builtin_memcpy(&to, &from, sizeof(To));
#endif
  return to;
}

}  // namespace kernel
