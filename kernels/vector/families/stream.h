// stream: each value of the output follows from the inputs' values at its place. A block takes one
// stretch of the arrays, in wide accesses if it is whole and they are aligned.
#pragma once

#include "common/runs.h"

// The operator's source, which defines kernel::op::update.
#include "operator.h"

namespace kernel {

#if SEMTUNE_BYTEWISE
using Value = unsigned char;
using Word = unsigned;
#else
using Value = real;
using Word = real;
#endif

constexpr int block_values = SEMTUNE_KNOB_BLOCK * (SEMTUNE_KNOB_BYTES / sizeof(Value));

// Holds the operands of `Length` neighbouring values.
template <class T, int Length>
struct Operands {
  using Values = Run<T, Length>;
  Values output{};
  Values input[inputs];

  SEMTUNE_INLINE void read(const Arguments& arguments, int64 run) {
    if constexpr (SEMTUNE_IN_PLACE == 1)
      output = reinterpret_cast<const Values*>(arguments.output[0])[run];
    SEMTUNE_UNROLL
    for (int n = 0; n < inputs; ++n) {
      if (per_point(n)) {
        input[n] = reinterpret_cast<const Values*>(arguments.input[n])[run];
      } else {
        input[n].value[0] = *reinterpret_cast<const T*>(arguments.input[n]);
      }
    }
  }

  template <int... N>
  SEMTUNE_INLINE void write(const Arguments& arguments, int64 run, Indices<N...> /*inputs*/) {
    SEMTUNE_UNROLL
    for (int q = 0; q < Length; ++q) {
      output.value[q] = op::update(output.value[q], input[N].value[per_point(N) ? q : 0]...);
    }
    reinterpret_cast<Values*>(arguments.output[0])[run] = output;
  }
};

SEMTUNE_INLINE void update_value(const Arguments& arguments, int64 q) {
  Operands<Value, 1> operands;
  operands.read(arguments, q);
  operands.write(arguments, q, Count<0, inputs>{});
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void semtune_kernel(const Arguments* shared_arguments, int64 begin, int64 end) {
  Arguments arguments = *shared_arguments;
  // In a copy, the compiler can see that no store changes a scalar.
  real scalars[inputs];
  SEMTUNE_UNROLL
  for (int n = 0; n < inputs; ++n) {
    if (!per_point(n)) arguments.input[n] = &(scalars[n] = *arguments.input[n]);
  }
  const int64 last = end * block_values < arguments.count ? end * block_values : arguments.count;
  SEMTUNE_VECTORISE
  for (int64 q = begin * block_values; q < last; ++q) update_value(arguments, q);
}
#else
// All its loads go ahead of its stores.
template <class T, int Length>
SEMTUNE_INLINE void update_block(const Arguments& arguments) {
  constexpr int turns = SEMTUNE_KNOB_BYTES / (Length * sizeof(T));
  const int64 first = int64{block_index()} * turns * threads + thread_index();
  Operands<T, Length> operands[turns];
  SEMTUNE_UNROLL
  for (int n = 0; n < turns; ++n) operands[n].read(arguments, first + n * threads);
  SEMTUNE_UNROLL
  for (int n = 0; n < turns; ++n)
    operands[n].write(arguments, first + n * threads, Count<0, inputs>{});
}

SEMTUNE_KERNEL void semtune_kernel(const Arguments arguments) {
  constexpr int access = lesser(SEMTUNE_KNOB_BYTES, widest_access);
  const int64 first = int64{block_index()} * block_values;
  if (first + block_values > arguments.count) {
    SEMTUNE_ROLLED
    for (int64 q = first + thread_index(); q < arguments.count; q += threads)
      update_value(arguments, q);
  } else if (inputs_are_aligned<access>(arguments) && is_aligned<access>(arguments.output[0])) {
    update_block<Word, access / sizeof(Word)>(arguments);
  } else if constexpr (sizeof(Value) == 1) {
    for (int q = thread_index(); q < block_values; q += threads) update_value(arguments, first + q);
  } else {
    update_block<Value, 1>(arguments);
  }
}
#endif

}  // namespace kernel
