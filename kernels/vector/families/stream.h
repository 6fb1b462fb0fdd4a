// stream: each value of the outputs follows from the values at its place. A block takes one stretch
// of the arrays, in wide accesses if it is whole and they are aligned.
#pragma once

#include "vector/values.h"

namespace kernel {

constexpr int block_values = SEMTUNE_KNOB_BLOCK * (SEMTUNE_KNOB_BYTES / sizeof(Value));

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  const Pointwise function(arguments);
  reduction::Partials none;
  const int64 last = end * block_values < arguments.count ? end * block_values : arguments.count;
  SEMTUNE_VECTORISE
  for (int64 q = begin * block_values; q < last; ++q) process_value(arguments, function, q, none);
}
#else
// All its loads go ahead of its stores, and of any arithmetic on the scalars.
template <class T, int Length>
SEMTUNE_INLINE void update_block(const Arguments& arguments) {
  constexpr int turns = SEMTUNE_KNOB_BYTES / (Length * sizeof(T));
  const int64 first = (int64{block_index()} * turns * threads + thread_index()) * Length;
  Operands<T, Length> operands[turns];
  reduction::Partials none;
  SEMTUNE_UNROLL
  for (int n = 0; n < turns; ++n) operands[n].read(arguments, first + n * threads * Length);
  const Pointwise function(arguments);
  SEMTUNE_UNROLL
  for (int n = 0; n < turns; ++n) {
    SEMTUNE_UNROLL
    for (int q = 0; q < Length; ++q) operands[n].evaluate(function, q, none);
    operands[n].write(arguments, first + n * threads * Length);
  }
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  constexpr int access = lesser(SEMTUNE_KNOB_BYTES, widest_access);
  reduction::Partials none;
  const int64 first = int64{block_index()} * block_values;
  if (first + block_values > arguments.count) {
    SEMTUNE_ROLLED
    for (int64 q = first + thread_index(); q < arguments.count; q += threads)
      process_value(arguments, Pointwise(arguments), q, none);
  } else if (all_are_aligned<access>(arguments)) {
    update_block<Word, access / sizeof(Word)>(arguments);
  } else if constexpr (sizeof(Value) == 1) {
    for (int q = thread_index(); q < block_values; q += threads)
      process_value(arguments, Pointwise(arguments), first + q, none);
  } else {
    update_block<Value, 1>(arguments);
  }
}
#endif

}  // namespace kernel
