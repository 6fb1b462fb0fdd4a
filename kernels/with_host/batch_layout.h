// What the families batch and diagonal keep in shared memory, or on the CPU's stack.
#pragma once

#include "with_host/element_layouts.h"

namespace kernel {

// A cube has one value for each point of each element of a batch, and the element runs fastest. So
// threads that take the same line of neighbouring elements use different banks. Threads that take
// neighbouring points do too, if the points are a suitable distance apart.
struct BatchCube {
  ElementShape shape;
  int elements;
  int side = shape.longest_side;
  int point_stride = elements;
  int values = 0;

  constexpr BatchCube(const ElementShape& of, int eb, bool has_banks) : shape(of), elements(eb) {
    const int widest_gap = has_banks && eb > 1 ? lesser(shape.plane.banks - 1, covering(eb, 4)) : 0;
    int fewest = conflicts(eb);
    for (int stride = eb + 1; stride <= eb + widest_gap; ++stride) {
      const int count = conflicts(stride);
      point_stride = count < fewest ? stride : point_stride;
      fewest = lesser(fewest, count);
    }
    values = points_with(side, shape.dim) * point_stride;
  }

 private:
  // Counts the first threads that find their bank taken by another of the same access.
  [[nodiscard]] constexpr int conflicts(int stride) const {
    const int banks = shape.plane.banks;
    int count = 0;
    unsigned taken = 0;
    for (int n = 0; n < 128; ++n) {
      const unsigned bank = (n % shape.element_points * stride + n / shape.element_points) % banks;
      taken = n % banks == 0 ? 0 : taken;
      count += static_cast<int>((taken >> bank) & 1U);
      taken |= 1U << bank;
    }
    return count;
  }
};

// The fields' cubes come first, then those for each direction's derivatives and fluxes. The results
// take the fields' places, unless they are written while neighbouring points still read those.
// Ahead of all come the reductions' terms, where each element's are to be summed in order.
struct BatchLayout {
  BatchCube cube;
  bool by_lines, keeps_terms;
  int gradient_slots =
      greater(by_lines && cube.shape.uses_gradients ? cube.shape.fields : 0, cube.shape.flux_slots);
  bool has_early_results = cube.shape.direct_slots > 0 || cube.shape.restricts_direct_terms;
  int results = has_early_results || cube.shape.restricts ? cube.shape.point_outputs : 0;
  int first_result = has_early_results && !by_lines ? cube.shape.fields : 0;
  int first_gradient = greater(cube.shape.fields, first_result + results);
  int cubes = first_gradient + cube.shape.dim * gradient_slots;
  int64 term_values = keeps_terms ? int64{cube.shape.reductions} * cube.shape.element_points *
                                        cube.elements * (8 / cube.shape.real_bytes)
                                  : 0;
  int64 values = term_values + (cubes > 0 ? int64{cubes} * cube.values : 1);

  constexpr BatchLayout(const BatchCube& of, bool lines, bool terms)
      : cube(of), by_lines(lines), keeps_terms(terms) {}
};

// Lists the pairs of terms, without their order, of which the output has at least one. The direct
// term is 0, and those of the directions count from 1.
struct TermPairs {
  static constexpr int most = 10;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): kernels have no standard library.
  int lower[most] = {}, upper[most] = {};
  int count = 0;

  constexpr TermPairs(int dim, int first_of_output, int end_of_output) {
    for (int low = 0; low < end_of_output; ++low) {
      for (int high = greater(low, first_of_output); high <= dim; ++high) {
        lower[count] = low;
        upper[count++] = high;
      }
    }
  }
};

// After the fields' cubes come one for the sums, and one for each pair that is worked on at a time.
struct DiagonalLayout {
  BatchCube cube;
  int terms;
  int64 values = int64{cube.shape.fields + 1 + terms} * cube.values;

  constexpr DiagonalLayout(const BatchCube& of, int at_a_time) : cube(of), terms(at_a_time) {}
};

}  // namespace kernel
