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

// Holds one element's fields and results at the points. Output n takes the place of field n. Where
// an array has those values already, it hands out the array itself.
class AtPoints {
 public:
  SEMTUNE_INLINE void read(const Arguments& arguments, int64 element) {
    SEMTUNE_ROLLED
    for (int n = 0; n < fields; ++n) {
      real* const gathered = two_sizes ? second_ : cube_[n];
      for (int q = 0; per_mesh_node(n) && q < element_nodes; ++q)
        gathered[q] = field_value(arguments, n, element * element_nodes, q);
      if constexpr (!two_sizes) continue;
      const auto matrix = [](int q, int l) { return interpolation_table[q + points_1d * l]; };
      const real* const nodes =
          per_mesh_node(n) ? gathered : arguments.input(n).from(element * element_nodes).as();
      product_across<points_1d, nodes_1d, nodes_1d, nodes_1d>(matrix, nodes, first_);
      product_along<points_1d, nodes_1d, points_1d * nodes_1d>(interpolation_table, first_,
                                                               second_);
      product_across<points_1d, nodes_1d, plane_points, 1>(matrix, second_, cube_[n]);
    }
  }

  SEMTUNE_INLINE void write(const Arguments& arguments, int64 element) {
    SEMTUNE_ROLLED
    for (int n = 0; n < (restricts ? point_outputs : 0); ++n) {
      const auto matrix = [](int l, int q) { return interpolation_table[q + points_1d * l]; };
      real* const nodes = output_array(arguments, n).from(element * element_nodes).as();
      const bool adds = in_place(array_of(n));
      product_across<nodes_1d, points_1d, plane_points, 1>(matrix, cube_[n], second_);
      product_along<nodes_1d, points_1d, points_1d * nodes_1d>(restriction_table.value, second_,
                                                               first_);
      product_across<nodes_1d, points_1d, nodes_1d, nodes_1d>(matrix, first_,
                                                              adds ? second_ : nodes);
      for (int q = 0; adds && q < element_nodes; ++q) nodes[q] += second_[q];
    }
  }

  // These two give an element's values, where `first` is the number of its first point.
  SEMTUNE_INLINE const real* field(const Arguments& arguments, int n, int64 first) const {
    return two_sizes || per_mesh_node(n) ? cube_[n] : arguments.input(n).from(first).as();
  }
  SEMTUNE_INLINE real* output(const Arguments& arguments, int n, int64 first) {
    return restricts ? cube_[n] : output_array(arguments, n).from(first).as();
  }

 private:
  static constexpr int longest = greater(points_1d, nodes_1d);

  real cube_[at_least_one(greater(fields, restricts ? point_outputs : 0))]
            [two_sizes || inputs_on<Domain::mesh_node> != 0 ? element_points : 1];
  real first_[two_sizes ? nodes_1d * nodes_1d * points_1d : 1];
  real second_[two_sizes ? nodes_1d * longest * longest : 1];
};

}  // namespace kernel
