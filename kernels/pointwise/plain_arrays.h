// Moves the function's parameters from and to arrays that hold a whole one for each point.
#pragma once

#include "platform/base.h"

namespace kernel {

template <class T>
SEMTUNE_INLINE void take_from(const void* array, int q, T& parameter) {
  parameter = static_cast<const T*>(array)[q];
}

template <class T, int Length>
SEMTUNE_INLINE void take_from(const void* array, int q, T (&parameter)[Length]) {
  for (int c = 0; c < Length; ++c) take_from(array, q * Length + c, parameter[c]);
}

template <class T>
SEMTUNE_INLINE void give_to(void* array, int q, const T& parameter) {
  static_cast<T*>(array)[q] = parameter;
}

template <class T, int Length>
SEMTUNE_INLINE void give_to(void* array, int q, const T (&parameter)[Length]) {
  for (int c = 0; c < Length; ++c) give_to(array, q * Length + c, parameter[c]);
}

}  // namespace kernel
