// batch: a block takes many small elements, with a thread for each of their points. It serves the
// lowest orders, quadrilaterals, lines, and arrays with a size of their own. With
// `derivatives=points` each point works out its own derivatives, which takes fewer barriers. With
// `lines` a thread takes a whole line, which reads shared memory less often.
#pragma once

#include "element/families/batch_totals.h"
#if !defined(SEMTUNE_CPU)
#include "element/batch_prefetch.h"
#endif

namespace kernel {

constexpr bool by_lines = SEMTUNE_KNOB_DERIVATIVES == 1;
constexpr BatchLayout layout{cube_layout, by_lines, keeps_terms};
constexpr int first_result = layout.first_result;
constexpr int first_gradient = layout.first_gradient;
constexpr int gradient_slots = layout.gradient_slots;
constexpr int64 term_values = layout.term_values;

// With `ahead`, a thread loads the coefficients of all its points before anything else.
#if defined(SEMTUNE_CPU)
constexpr bool loads_ahead = false;
#else
constexpr bool loads_ahead = SEMTUNE_KNOB_AHEAD > 0;
#endif

// Lays out the shared memory.
struct BatchMemory {
  real values[layout.values];
};

// The cube with a slot's derivative along one direction, and later its flux.
constexpr int gradient_cube(int slot, int direction) {
  return first_gradient + direction * gradient_slots + slot;
}

template <bool Transposed, class Array>
SEMTUNE_INLINE void differentiate_lines(const Batch& batch) {
  for_each_index(Count<0, dim>{}, [&](auto index) {
    constexpr int direction = decltype(index)::value;
    constexpr int to = gradient_cube(Array::first, direction);
    batch.multiply_lines<direction, points_1d, points_1d, points_1d, Array::count>(
        Transposed ? to : Array::first, to,
        [](int i, int l) { return derivative<Transposed>(i, l); });
  });
}

SEMTUNE_INLINE void evaluate_point(const Arguments& arguments, const Batch& batch,
                                   const BatchPlace& place, Coefficients& coefficients,
                                   BatchTotals& totals) {
  const auto gradient = [&](int n, int direction) -> real& {
    return batch.cube(gradient_cube(n, direction))[place.in_cube];
  };
  Point point;
  SEMTUNE_UNROLL
  for (int n = 0; n < fields; ++n) {
    if constexpr (by_lines && uses_gradients) {
      point.field[n] = {batch.cube(n)[place.in_cube], gradient(n, 0), dim > 1 ? gradient(n, 1) : 0,
                        dim == 3 ? gradient(n, 2) : 0};
    } else {
      point.field[n] = batch.field_at(n, place);
    }
  }
  coefficients.is_spare = place.is_spare;
  Pointwise(arguments, place.element)(location_of(place.q), coefficients, point);
  totals.add(place, point.terms);
  SEMTUNE_UNROLL
  for (int n = 0; n < point_outputs; ++n) {
    if (has_flux(n)) {
      gradient(n, 0) = point.output[n].r;
      if constexpr (dim > 1) gradient(n, 1) = point.output[n].s;
      if constexpr (dim == 3) gradient(n, 2) = point.output[n].t;
    }
    if (has_flux(n) ? has_direct(n) : is_restricted(n)) {
      batch.cube(first_result + n)[place.in_cube] = point.output[n].direct;
    } else if (!has_flux(n) && !place.is_spare) {
      write_output(arguments, n, place.index, 0, point.output[n].direct);
    }
  }
}

template <int Direction>
SEMTUNE_INLINE real term_of_flux(const Batch& batch, int n, const BatchPlace& place) {
  if constexpr (by_lines) return batch.cube(gradient_cube(n, Direction))[place.in_cube];
  return batch.derivative_of<Direction, true>(gradient_cube(n, Direction), place);
}

// Adds the transposed derivatives of the fluxes to the direct terms.
SEMTUNE_INLINE void finish_fluxes(const Arguments& arguments, const Batch& batch) {
  batch_barrier();
  if constexpr (by_lines) {
    for_each_output_array([&](auto array) {
      if constexpr (decltype(array)::has_flux) differentiate_lines<true, decltype(array)>(batch);
    });
    batch_barrier();
  }
  batch.for_each_place<points_1d>([&](int /*turn*/, const BatchPlace& place) {
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      if (!has_flux(n)) continue;
      real sum = term_of_flux<0>(batch, n, place);
      if constexpr (dim > 1) sum += term_of_flux<1>(batch, n, place);
      if constexpr (dim == 3) sum += term_of_flux<2>(batch, n, place);
      if (has_direct(n)) sum += batch.cube(first_result + n)[place.in_cube];
      if (is_restricted(n)) {
        batch.cube(first_result + n)[place.in_cube] = sum;
      } else if (!place.is_spare) {
        write_output(arguments, n, place.index, 0, sum);
      }
    }
  });
}

template <int Direction, class Array>
SEMTUNE_INLINE void restrict_lines(const Batch& batch) {
  if constexpr (Array::matrix >= 0) {
    constexpr int cube = first_result + Array::first;
    batch.multiply_lines<Direction, Array::side, points_1d, Array::side, Array::count>(
        cube, cube,
        [](int l, int q) { return interpolation_table[Array::matrix + q + points_1d * l]; });
  }
}

SEMTUNE_INLINE void restrict_results(const Batch& batch) {
  batch_barrier();
  Batch::towards_nodes([&](auto direction) {
    for_each_output_array(
        [&](auto array) { restrict_lines<decltype(direction)::value, decltype(array)>(batch); });
  });
  for_each_output_array([&](auto array) {
    using Array = decltype(array);
    if constexpr (Array::matrix >= 0) {
      batch.for_each_place<Array::side>([&](int /*turn*/, const BatchPlace& place) {
        SEMTUNE_UNROLL
        for (int c = 0; c < Array::count; ++c)
          batch.store_node<Array>(c, place,
                                  batch.cube(first_result + Array::first + c)[place.in_cube]);
      });
    }
  });
}

SEMTUNE_INLINE void run_batch(const Arguments& arguments, BatchMemory& memory, unsigned number,
                              BatchTotals& totals) {
  const Batch batch(arguments, memory.values + term_values, number);
  Coefficients held[loads_ahead ? turns_for(element_points) : 1];
  if constexpr (loads_ahead) {
    batch.for_each_place<points_1d, loads_ahead>(
        [&](int turn, const BatchPlace& place) { held[turn].read(arguments, place.index, 0); });
  }
  batch.read_fields();
  if constexpr (by_lines && uses_gradients) {
    for_each_field_array([&](auto array) { differentiate_lines<false, decltype(array)>(batch); });
    batch_barrier();
  }
  batch.for_each_place<points_1d, loads_ahead>([&](int turn, const BatchPlace& place) {
    Coefficients& coefficients = held[loads_ahead ? turn : 0];
    if constexpr (!loads_ahead) coefficients.read(arguments, place.index, 0);
    evaluate_point(arguments, batch, place, coefficients, totals);
  });
  if constexpr (any_flux) finish_fluxes(arguments, batch);
  if constexpr (restricts) restrict_results(batch);
}

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* shared_arguments, int64 begin, int64 end) {
  const Arguments arguments = *shared_arguments;
  if (finish_totals(arguments, begin < end)) return;
  alignas(64) BatchMemory memory;
  BatchTotals totals;
  for (int64 number = begin; number < end; ++number) run_batch(arguments, memory, number, totals);
  totals.publish(arguments);
}
#else
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  auto& memory = shared_memory<WithTotals<BatchMemory> >();
  if (finish_totals(arguments, memory)) return;
  BatchTotals totals(memory.values);
  if constexpr (SEMTUNE_KNOB_PREFETCH == 1) prefetch_coefficients(arguments);
  if constexpr (SEMTUNE_KNOB_RELAY == 1) prefetch_for_successor(arguments);
  run_batch(arguments, memory, block_index(), totals);
  totals.finish(arguments, memory);
}
#endif

}  // namespace kernel
