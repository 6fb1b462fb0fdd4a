// What the families share that work on a list of vectors. Their last two inputs are the list and
// its length. A block takes stretches in turn, and a thread keeps a few values of its stretch in
// registers while it goes through the vectors, so the other arrays move once for any length.
#pragma once

#include "common/runs.h"

// The operator's source, which defines kernel::op::add_term and, for sums, kernel::op::factor.
#include "operator.h"

namespace kernel {

constexpr int thread_values = SEMTUNE_KNOB_VALUES;
constexpr int stretch_values = SEMTUNE_KNOB_BLOCK * thread_values;

#if !defined(SEMTUNE_CPU)
// Says which values of one stretch this thread takes. They are loaded singly, since the vectors may
// differ in their alignment.
template <bool Whole>
struct Share {
  int64 first;
  int64 end;

  SEMTUNE_INLINE bool has(int n) const { return Whole || first + n * threads < end; }

  template <class Value>
  SEMTUNE_INLINE void read(Array<Value> array, real (&values)[thread_values]) const {
    SEMTUNE_UNROLL
    for (int n = 0; n < thread_values; ++n)
      values[n] = has(n) ? load_run(&array[first + n * threads]) : 0;
  }

  // Calls body(k, values) for each listed vector. A few are loaded at a time.
  template <class Body>
  SEMTUNE_INLINE void for_each_vector(const Arguments& arguments, const Body& body) const {
    constexpr int batch = lesser(SEMTUNE_KNOB_VECTORS, Whole ? max_listed_vectors : 1);
    const int length = arguments.list_length();
    SEMTUNE_ROLLED
    for (int k = 0; k < length; k += batch) {
      real values[batch][thread_values];
      SEMTUNE_UNROLL
      for (int n = 0; n < batch; ++n) {
        if (n == 0 || k + n < length) read(arguments.listed_vector(k + n), values[n]);
      }
      SEMTUNE_UNROLL
      for (int n = 0; n < batch; ++n) {
        if (n == 0 || k + n < length) body(k + n, values[n]);
      }
    }
  }
};

template <class Body>
SEMTUNE_INLINE void for_each_share(const Arguments& arguments, const Body& body) {
  SEMTUNE_ROLLED
  for (int64 start = int64{block_index()} * stretch_values; start < arguments.count;
       start += int64{block_count()} * stretch_values) {
    if (start + stretch_values <= arguments.count) {
      body(Share<true>{start + thread_index(), arguments.count});
    } else {
      body(Share<false>{start + thread_index(), arguments.count});
    }
  }
}
#endif

}  // namespace kernel
