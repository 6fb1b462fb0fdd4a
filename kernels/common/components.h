// Gives access to arrays of any layout and stored type, one component at a time.
#pragma once

#include "common/arrays.h"

namespace kernel {

constexpr ValueType real_type = sizeof(real) == 8 ? ValueType::f64 : ValueType::f32;

constexpr bool is_converted(const ArraySpec& array) {
  return has_point_values(array) && array.type != ValueType::byte && array.type != real_type;
}

// Says whether an Array serves for it.
constexpr bool lies_plainly(const ArraySpec& array) {
  return components_of(array) == 1 && array.layout != Layout::strided && !is_converted(array) &&
         !is_summed_to_nodes(array);
}

constexpr unsigned arrays_where(bool (*test)(const ArraySpec&)) {
  unsigned mask = 0;
  for (int n = 0; n < array_count; ++n) mask |= unsigned{test(array_specs[n])} << n;
  return mask;
}
constexpr unsigned plain_arrays = arrays_where(lies_plainly);
constexpr bool all_lie_plainly = bits_in(plain_arrays) == array_count;

// Says how a Component finds its values. These are one constant and not six, since NVRTC makes each
// constant a symbol, which slows the loading of a kernel.
struct Form {
  bool is_unsummed, converts, is_dense;
  Layout layout;
  int components, places;
};

constexpr Form form_of(const ArraySpec& array, bool at_nodes) {
  const bool is_unsummed = is_summed_to_nodes(array) && !at_nodes;
  const Layout layout = is_unsummed ? Layout::by_component : array.layout;
  return {is_unsummed,
          is_converted(array) && !is_unsummed,
          layout == Layout::by_component || layout == Layout::by_element,
          layout,
          components_of(array),
          array.places};
}

// Gives access to one component of array N, as an Array does. `first` counts the points of one
// element after another, and `step` stays within an element. An output that is summed to the nodes
// stands for its values at the points, unless `AtNodes` is set.
template <int N, bool AtNodes = false>
class Component {
  static constexpr Form form = form_of(array_specs[N], AtNodes);
  using Other = Choice<sizeof(real) == 8, float, double>::Type;
  using Stored = typename Choice<form.converts, Other, real>::Type;

 public:
  template <class Given>
  SEMTUNE_INLINE Component(const Given& arguments, int component) {
    values_ = reinterpret_cast<Stored*>(arguments.arrays_[N]);
    if constexpr (form.is_unsummed) {
      values_ = arguments.unsummed_[N].values + component * arguments.unsummed_[N].component_stride;
    } else if constexpr (form.layout == Layout::interleaved || form.layout == Layout::by_element) {
      strides_ = {form.is_dense ? 1 : form.components, form.is_dense ? form.places : 1,
                  int64{form.components} * form.places};
      values_ += component * strides_.component;
    } else if constexpr (form.layout == Layout::strided || form.components > 1) {
      strides_ = arguments.strides_[N];
      values_ += component * strides_.component;
    }
  }

  // The first three follow the knobs of platform/memory.h, and the others access memory plainly.
  template <class Index>
  SEMTUNE_INLINE real read(Index first, int step) const {
    if constexpr (form.converts) {
      return get(first, step);
    } else {
      return load(address(first, step));
    }
  }
  template <class Index>
  SEMTUNE_INLINE real read_once(Index first, int step) const {
    if constexpr (form.converts || !form.is_dense) {
      return read(first, step);
    } else {
      return load_once(address(first, step));
    }
  }
  template <class Index>
  SEMTUNE_INLINE void write(Index first, int step, real value) const {
    if constexpr (form.converts || !form.is_dense) {
      set(first, step, value);
    } else {
      store(address(first, step), value);
    }
  }
  template <class Index>
  SEMTUNE_INLINE real get(Index first, int step) const {
    return static_cast<real>(*address(first, step));
  }
  template <class Index>
  SEMTUNE_INLINE void set(Index first, int step, real value) const {
    *address(first, step) = static_cast<Stored>(value);
  }

  // Reads all components of a point that no other thread needs.
  template <class Index>
  static SEMTUNE_INLINE void read_all(const Arguments& arguments, Index first, int step,
                                      real* values) {
    if constexpr (form.layout == Layout::interleaved && !form.converts) {
      load_neighbours<form.components>(Component(arguments, 0).address(first, step), values);
    } else {
      SEMTUNE_UNROLL
      for (int c = 0; c < form.components; ++c)
        values[c] = Component(arguments, c).read_once(first, step);
    }
  }

  // Asks the cache for all components of `count` points, of one element or of whole ones.
  template <bool WholeElements = false, class Index>
  static SEMTUNE_INLINE void prefetch(const Arguments& arguments, Index first, int step, int count,
                                      int member, int team) {
    constexpr int runs = form.layout == Layout::by_component || (form.is_dense && !WholeElements)
                             ? form.components
                             : 1;
    const int reals = count * (form.components / runs) * sizeof(Stored) / sizeof(real);
    SEMTUNE_UNROLL
    for (int c = 0; c < runs && form.layout != Layout::strided; ++c) {
      const Stored* const start = Component(arguments, c).address(uint64{first}, step);
      kernel::prefetch(reinterpret_cast<const real*>(start), reals, member, team);
    }
  }

  template <class Index>
  SEMTUNE_INLINE Stored* address(Index first, int step) const {
    if constexpr (form.layout == Layout::by_component) {
      return locate(values_, first, step);
    } else if constexpr (form.layout == Layout::interleaved) {
      return locate(values_, uint64{first} * form.components, step * form.components);
    } else {
      const uint64 start = uint64{first / form.places} * strides_.element;
      return locate(values_,
                    start + (static_cast<int>(first % form.places) + step) * strides_.point, 0);
    }
  }

 private:
  Stored* values_;
  Strides strides_{};
};

// A parameter of the operator's function is one value, or an array if components were declared.
template <class T, int Length>
using Parameter = typename Choice<Length == 0, T, T[at_least_one(Length)]>::Type;

template <int N, class T>
SEMTUNE_INLINE auto& parameter_from(T& first) {
  return reinterpret_cast<Parameter<T, array_specs[N].length>&>(first);
}

}  // namespace kernel
