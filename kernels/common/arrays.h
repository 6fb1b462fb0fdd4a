// A kernel's arguments. Their arrays are private, so that every access goes through this file.
#pragma once

#include "common/indices.h"
#include "platform/memory.h"
#include "with_host/array_spec.h"
#if defined(SEMTUNE_CPU)
#include "platform/vector.h"
#else
#include "platform/block.h"
#endif

namespace kernel {

// Holds what a kernel is told of the host's ArraySpec.
struct ArraySpec {
  Role role;
  ValueType type;
  Domain domain;
  Terms terms;
  Owner owner;
  int values;
  Layout layout;
  int length, places, nodes_1d, matrix, index_array;
};

// The outputs come first, then a workspace if there is one, the inputs, and the arrays of indices.
constexpr ArraySpec array_specs[] = {SEMTUNE_ARRAYS};
constexpr int array_count = sizeof(array_specs) / sizeof(ArraySpec);

// Has a bit for each array that has this value. A family may number an array by a loop's counter,
// and NVRTC folds a test of a mask then, but would search a table on the GPU.
template <class Value>
constexpr uint64 arrays_with(Value ArraySpec::* member, Value value) {
  uint64 mask = 0;
  for (int n = 0; n < array_count; ++n) mask |= uint64{array_specs[n].*member == value} << n;
  return mask;
}
constexpr unsigned with_role(Role wanted) { return arrays_with(&ArraySpec::role, wanted); }
constexpr unsigned with_terms(Terms wanted) { return arrays_with(&ArraySpec::terms, wanted); }

constexpr bool has_workspace = with_role(Role::workspace) != 0;
constexpr int first_input = array_count - bits_in(with_role(Role::read));
constexpr int outputs = first_input - (has_workspace ? 1 : 0);
constexpr int index_arrays = bits_in(arrays_with(&ArraySpec::type, ValueType::int32));
constexpr int inputs = array_count - first_input - index_arrays;

// These number the inputs from 0.
constexpr unsigned inputs_on(Domain wanted) {
  return arrays_with(&ArraySpec::domain, wanted) >> first_input;
}
constexpr unsigned host_inputs = arrays_with(&ArraySpec::owner, Owner::callers_host) >> first_input;
constexpr unsigned summed_inputs = uint64{with_terms(Terms::node_sum)} >> first_input;
constexpr unsigned table_inputs = uint64{with_terms(Terms::table)} >> first_input;
constexpr unsigned point_inputs =
    inputs_on(Domain::point) | inputs_on(Domain::node) | inputs_on(Domain::mesh_node);

constexpr bool in_place(int output) { return bit(with_role(Role::in_place), output); }
constexpr bool per_point(int input) { return bit(point_inputs, input); }
// These two are read through a numbering, and then passed like any input per point.
constexpr bool per_mesh_node(int input) { return bit(inputs_on(Domain::mesh_node), input); }
constexpr bool is_summed(int input) { return bit(summed_inputs, input); }

// Counts the components of the arrays from `first` up to, but not including, `end`.
constexpr int components_between(int first, int end) {
  int count = 0;
  for (int n = first; n < end; ++n) count += components_of(array_specs[n]);
  return count;
}

// Gives access to one array of reals with one component. An index has two parts, since the second
// is often a constant that the instruction can hold.
template <class Value>
class Array {
 public:
  Array() = default;
  SEMTUNE_INLINE explicit Array(Value* values) : values_(values) {}

  // These three follow the knobs of platform/memory.h, and the next four access memory plainly.
  template <class Index>
  SEMTUNE_INLINE real read(Index first, int step) const {
    return load(locate(values_, first, step));
  }
  template <class Index>
  SEMTUNE_INLINE real read_once(Index first, int step) const {
    return load_once(locate(values_, first, step));
  }
  template <class Index>
  SEMTUNE_INLINE void write(Index first, int step, real value) const {
    store(locate(values_, first, step), value);
  }
  template <class Index>
  SEMTUNE_INLINE Value& at(Index first, int step) const {
    return *locate(values_, first, step);
  }
  template <class Index>
  SEMTUNE_INLINE real get(Index first, int step) const {
    return at(first, step);
  }
  template <class Index>
  SEMTUNE_INLINE void set(Index first, int step, real value) const {
    at(first, step) = value;
  }
  template <class Index>
  SEMTUNE_INLINE Value& operator[](Index index) const {
    return values_[index];
  }

  // These two move neighbouring values at once. `first` counts in the run's own values.
  template <class Run>
  SEMTUNE_INLINE Run read_run(int64 first) const {
    return load_run(reinterpret_cast<const Run*>(as<const typename Run::Value>() + first));
  }
  template <class Run>
  SEMTUNE_INLINE void write_run(int64 first, const Run& run) const {
    store_run(reinterpret_cast<Run*>(as<typename Run::Value>() + first), run);
  }
  [[nodiscard]] SEMTUNE_INLINE bool is_aligned(int bytes) const { return address() % bytes == 0; }
  [[nodiscard]] SEMTUNE_INLINE uint64 address() const { return reinterpret_cast<uint64>(values_); }

  template <class Index>
  SEMTUNE_INLINE Array from(Index first) const {
    return Array(values_ + first);
  }
  SEMTUNE_INLINE void prefetch(int count, int member, int team) const {
    kernel::prefetch(values_, count, member, team);
  }
  SEMTUNE_INLINE void prefetch_line() const { kernel::prefetch_line(values_); }

  // This serves code that needs the values side by side: a table, or a loop over the CPU's vectors.
  template <class T = Value>
  [[nodiscard]] SEMTUNE_INLINE T* as() const {
    return reinterpret_cast<T*>(values_);
  }

 private:
  Value* values_ = nullptr;
};
// Says where an output's values wait, by component, until they are summed to the nodes.
struct Unsummed {
  real* values;
  int64 component_stride;
};

using InputArray = Array<const real>;
using OutputArray = Array<real>;

// This is the one argument of every kernel. src/device/kernel.cpp writes it.
struct Arguments {
  int64 count;
  int compute_units;
  int blocks;  // of the first stage
  int stage;
  int more_pieces;  // 1 if the call has further elements, which later launches take

  [[nodiscard]] SEMTUNE_INLINE OutputArray output(int n) const { return OutputArray(arrays_[n]); }
  [[nodiscard]] SEMTUNE_INLINE InputArray input(int n) const {
    return InputArray(arrays_[first_input + n]);
  }
  [[nodiscard]] SEMTUNE_INLINE void* workspace() const { return arrays_[first_input - 1]; }
  [[nodiscard]] SEMTUNE_INLINE const int* indices(int n) const {
    return in_global_memory(input(inputs + n).as<const int>());
  }
  [[nodiscard]] SEMTUNE_INLINE double scalar(int n) const {
    return bit(host_inputs, n) ? with_bits_of<double>(input(n).address())
                               : *input(n).as<const double>();
  }
#if SEMTUNE_CONSTANT_BYTES > 0
  [[nodiscard]] SEMTUNE_INLINE const unsigned char* constants() const { return constants_; }
#endif

  // A list of vectors and its length are the last two inputs.
  [[nodiscard]] SEMTUNE_INLINE InputArray listed_vector(int k) const {
    return InputArray(in_global_memory(input(inputs - 2).as<const real* const>()[k]));
  }
  [[nodiscard]] SEMTUNE_INLINE int list_length() const {
    return static_cast<int>(scalar(inputs - 1));
  }

 private:
  template <int N, bool AtNodes>
  friend class Component;

  real* arrays_[array_count];
#if SEMTUNE_HAS_STRIDES
  Strides strides_[array_count];
#endif
#if SEMTUNE_SUMS_TO_NODES
  Unsummed unsummed_[outputs];
#endif
#if SEMTUNE_CONSTANT_BYTES > 0
  unsigned char constants_[SEMTUNE_CONSTANT_BYTES];
#endif

#if SEMTUNE_REPORTS_FAULTS
 public:
  unsigned long long* fault;  // see platform/fault.h; it may be null
  unsigned* list_places;      // see tensor/list.h; it may be null
  unsigned list_place_count;
  unsigned listable_elements;
  int64 count_before;  // of the call's elements, which earlier launches have taken
#endif
};

}  // namespace kernel
