// Moves fields from the nodes to the points, and results back, on the CPU. The order of the
// directions is that of element/transfer.h.
#pragma once

#include "element/shape.h"
#include "tensor/cpu_products.h"

namespace kernel {

// Holds the transposed interpolation, by columns.
struct RestrictionTable {
  real value[nodes_1d * points_1d]{};

  constexpr RestrictionTable() {
    for (int n = 0; n < nodes_1d * points_1d; ++n)
      value[n] = interpolation_table[n / nodes_1d + points_1d * (n % nodes_1d)];
  }
};
constexpr RestrictionTable restriction_table;

constexpr bool is_gathered(int field) { return !all_lie_plainly || per_mesh_node(field); }

// Holds one element's fields and results at the points. Output n takes the place of field n. Where
// an array has those values already, it hands out the array itself.
class AtPoints {
 public:
  SEMTUNE_INLINE void read(const Arguments& arguments, int64 element) {
    SEMTUNE_ROLLED
    for (int n = 0; n < fields; ++n) {
      real* const gathered = two_sizes ? second_ : cube_[n];
      for (int q = 0; is_gathered(n) && q < element_nodes; ++q)
        gathered[q] = field_value(arguments, n, element * element_nodes, q);
      if constexpr (!two_sizes) continue;
      const auto matrix = [](int q, int l) { return interpolation_table[q + points_1d * l]; };
      const real* const nodes =
          is_gathered(n) ? gathered : arguments.input(n).from(element * element_nodes).as();
      product_across<points_1d, nodes_1d, nodes_1d, nodes_1d>(matrix, nodes, first_);
      product_along<points_1d, nodes_1d, points_1d * nodes_1d>(interpolation_table, first_,
                                                               second_);
      product_across<points_1d, nodes_1d, plane_points, 1>(matrix, second_, cube_[n]);
    }
  }

  SEMTUNE_INLINE void write(const Arguments& arguments, int64 element) {
    SEMTUNE_ROLLED
    for (int n = 0; n < (has_own_outputs ? point_outputs : 0); ++n) {
      const auto matrix = [](int l, int q) { return interpolation_table[q + points_1d * l]; };
      if constexpr (restricts) {
        product_across<nodes_1d, points_1d, plane_points, 1>(matrix, cube_[n], second_);
        product_along<nodes_1d, points_1d, points_1d * nodes_1d>(restriction_table.value, second_,
                                                                 first_);
        product_across<nodes_1d, points_1d, nodes_1d, nodes_1d>(matrix, first_, second_);
      }
      const real* const result = restricts ? second_ : cube_[n];
      with_output(arguments, n, [&](auto array, bool adds) {
        const uint64 first = element * element_nodes;
        SEMTUNE_VECTORISE
        for (int q = 0; q < element_nodes; ++q)
          array.set(first, q, adds && restricts ? array.get(first, q) + result[q] : result[q]);
      });
    }
  }

  // These two give an element's values, where `first` is the number of its first point.
  SEMTUNE_INLINE const real* field(const Arguments& arguments, int n, int64 first) const {
    return two_sizes || is_gathered(n) ? cube_[n] : arguments.input(n).from(first).as();
  }
  SEMTUNE_INLINE real* output(const Arguments& arguments, int n, int64 first) {
    return has_own_outputs ? cube_[n] : output_array(arguments, n).from(first).as();
  }

 private:
  static constexpr bool has_own_outputs = restricts || !all_lie_plainly;
  static constexpr int longest = greater(points_1d, nodes_1d);

  real cube_[at_least_one(greater(fields, has_own_outputs ? point_outputs : 0))]
            [two_sizes || !all_lie_plainly || inputs_on(Domain::mesh_node) != 0 ? element_points
                                                                                : 1];
  real first_[two_sizes ? nodes_1d * nodes_1d * points_1d : 1];
  real second_[two_sizes ? nodes_1d * longest * longest : 1];
};

}  // namespace kernel
