// What the families share that work on a list of vectors. Their last two inputs are the list and
// its length. A block takes stretches in turn, and a thread keeps a few values of its stretch in
// registers while it goes through the vectors, so the other arrays move once for any length.
#pragma once

#include "common/runs.h"
#include "platform/bits.h"
#include "platform/memory.h"

// The operator's source, which defines kernel::op::add_term and, for sums, kernel::op::factor.
#include "operator.h"

namespace kernel {

constexpr int most_listed = 64;
constexpr int thread_values = SEMTUNE_KNOB_VALUES;
constexpr int stretch_values = SEMTUNE_KNOB_BLOCK * thread_values;

SEMTUNE_INLINE int list_length(const Arguments& arguments) {
  return static_cast<int>(with_bits_of<double>(arguments.input[inputs - 1]));
}

SEMTUNE_INLINE const real* listed_vector(const Arguments& arguments, int k) {
  return in_global_memory(reinterpret_cast<const real* const*>(arguments.input[inputs - 2])[k]);
}

#if !defined(SEMTUNE_CPU)
// Says which values of one stretch this thread takes. They are loaded singly, since the vectors may
// differ in their alignment.
template <bool Whole>
struct Share {
  int64 first;
  int64 end;

  SEMTUNE_INLINE bool has(int n) const { return Whole || first + n * threads < end; }

  SEMTUNE_INLINE void read(const real* array, real (&values)[thread_values]) const {
    SEMTUNE_UNROLL
    for (int n = 0; n < thread_values; ++n)
      values[n] = has(n) ? load_run(array + (first + n * threads)) : 0;
  }

  // Calls body(k, values) for each listed vector. A few are loaded at a time.
  template <class Body>
  SEMTUNE_INLINE void for_each_vector(const Arguments& arguments, const Body& body) const {
    constexpr int batch = lesser(SEMTUNE_KNOB_VECTORS, Whole ? most_listed : 1);
    const int length = list_length(arguments);
    SEMTUNE_ROLLED
    for (int k = 0; k < length; k += batch) {
      real values[batch][thread_values];
      SEMTUNE_UNROLL
      for (int n = 0; n < batch; ++n) {
        if (n == 0 || k + n < length) read(listed_vector(arguments, k + n), values[n]);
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
