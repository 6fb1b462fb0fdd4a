// fdm: the fast diagonalisation. Each element has six matrices of its own, one for each direction
// on the way in and on the way out. They act along k, i and j, and then back along j, i and k, so
// that the field is read and the result is written by columns.
#pragma once

#include "tensor/list.h"
#include "tensor/rows.h"
#if defined(SEMTUNE_CPU)
#include "tensor/cpu_products.h"
#endif

namespace kernel {

// These number an element's matrices, and the inputs.
constexpr int i_out = 0, i_in = 1, j_out = 2, j_in = 3, k_out = 4, k_in = 5;
constexpr int matrices = FdmLayout::matrices;
constexpr int field_input = 0, matrix_input = 1, diagonal_input = 2;

#if defined(SEMTUNE_CPU)
SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments* arguments, int64 begin, int64 end) {
  real one[element_points];
  real other[element_points];
  for (int64 position = begin; position < end; ++position) {
    const int64 element = element_at(*arguments, position);
    const int64 first = element * element_points;
    const real* const all =
        arguments->input(matrix_input).from(element * matrices * plane_points).as();
    const auto matrix = [all](int n) {
      return [values = all + n * plane_points](int i, int l) { return values[i + points_1d * l]; };
    };
    product_across<points_1d, points_1d, plane_points, 1>(
        matrix(k_in), arguments->input(field_input).from(first).as(), one);
    product_along<points_1d, points_1d, plane_points>(all + i_in * plane_points, one, other);
    product_across<points_1d, points_1d, points_1d, points_1d>(matrix(j_in), other, one);
    for (int q = 0; q < element_points; ++q) one[q] *= arguments->input(diagonal_input)[first + q];
    product_across<points_1d, points_1d, points_1d, points_1d>(matrix(j_out), one, other);
    product_along<points_1d, points_1d, plane_points>(all + i_out * plane_points, other, one);
    product_across<points_1d, points_1d, plane_points, 1>(matrix(k_out), one,
                                                          arguments->output(0).from(first).as());
  }
}
#else
constexpr int elements_per_block = SEMTUNE_KNOB_EB;
// A thread takes several lines, which share each value that it reads of a matrix.
constexpr int lines = SEMTUNE_KNOB_LINES;
constexpr int team = covering(plane_points, lines);
// A large element passes through shared memory a few planes at a time.
constexpr FdmLayout layout{row_layout, SEMTUNE_KNOB_PLANES};
constexpr int planes = layout.planes;
constexpr int slabs = covering(points_1d, planes);

// Holds as much of a matrix's column as one instruction reads.
struct alignas(16) Piece {
  static constexpr int length = 16 / sizeof(real);
  real value[length];
};
constexpr int column_pieces = layout.column_pieces;

// Lays out one element's shared memory.
struct Element {
  Piece matrix[matrices][points_1d][column_pieces];
  real slab[planes * padded_plane];
};

using Lines = real[lines][points_1d];

// `value` gives number l of each line. Each sum has the order of ordered_sum.
template <class Value>
SEMTUNE_INLINE void multiply_lines(const Element& shared, int matrix, const Value& value,
                                   Lines& sums) {
  for_each_index(Count<0, points_1d>{}, [&](auto column) {
    constexpr int l = decltype(column)::value;
    real factor[lines];
    SEMTUNE_UNROLL
    for (int n = 0; n < lines; ++n) factor[n] = value(n, l);
    SEMTUNE_UNROLL
    for (int first = 0; first < points_1d; first += Piece::length) {
      const Piece piece = shared.matrix[matrix][l][first / Piece::length];
      SEMTUNE_UNROLL
      for (int q = 0; q < lines * Piece::length; ++q) {
        const int i = first + q / lines;
        if (i >= points_1d) continue;
        real& sum = sums[q % lines][i];
        const real entry = piece.value[q / lines];
        sum = l == 0 ? entry * factor[q % lines] : fma(entry, factor[q % lines], sum);
      }
    }
  });
}

template <class Body>
SEMTUNE_INLINE void for_each_value(const Body& body) {
  SEMTUNE_UNROLL
  for (int n = 0; n < lines; ++n) {
    SEMTUNE_UNROLL
    for (int l = 0; l < points_1d; ++l) body(n, l);
  }
}

// Says which lines of a plane or of a slab this thread takes. One that is past the end has the
// place of the last, so that it can be loaded from the arrays, but it stays out of shared memory.
struct Share {
  int minor[lines];  // the index that runs faster from thread to thread
  int major[lines];
  bool exists[lines];

  SEMTUNE_INLINE Share(int member, int count) {
    SEMTUNE_UNROLL
    for (int n = 0; n < lines; ++n) {
      exists[n] = (n + 1) * team <= count || member + n * team < count;
      const unsigned line = exists[n] ? member + n * team : count - 1;
      minor[n] = line % points_1d;
      major[n] = line / points_1d;
    }
  }
};

// Takes the planes of one slab along i and j, scales them, and takes them back.
SEMTUNE_INLINE void solve_slab(const Arguments& arguments, Element& shared, const Share& share,
                               Offset first) {
  const auto row = [&](int n) {
    return shared.slab + share.major[n] * padded_plane + row_start(share.minor[n]);
  };
  const auto in_row = [&](int n, int i) { return share.exists[n] ? value_in_row(row(n), i) : 0; };
  const auto across_rows = [&](int n, int j) -> real& {
    return shared.slab[share.major[n] * padded_plane + row_start(j) + share.minor[n]];
  };
  Lines sums;
  const auto put = [&](const auto& write_line) {
    for_each_value([&](int n, int l) { finish_here(sums[n][l]); });
    SEMTUNE_UNROLL
    for (int n = 0; n < lines; ++n) {
      if (share.exists[n]) write_line(n);
    }
    block_barrier();
  };
  const auto along_row = [&](int n) { write_row(row(n), sums[n]); };
  multiply_lines(shared, i_in, in_row, sums);
  Lines scaled;
  for_each_value([&](int n, int j) {
    scaled[n][j] = arguments.input(diagonal_input)
                       .read(first + share.major[n] * plane_points + share.minor[n], j * points_1d);
  });
  put(along_row);
  multiply_lines(
      shared, j_in, [&](int n, int j) { return share.exists[n] ? across_rows(n, j) : 0; }, sums);
  for_each_value([&](int n, int j) { finish_here(scaled[n][j] *= sums[n][j]); });
  multiply_lines(shared, j_out, [&](int n, int j) { return scaled[n][j]; }, sums);
  put([&](int n) {
    SEMTUNE_UNROLL
    for (int j = 0; j < points_1d; ++j) across_rows(n, j) = sums[n][j];
  });
  multiply_lines(shared, i_out, in_row, sums);
  put(along_row);
}

SEMTUNE_INLINE void stage_matrices(const real* all, Element& shared, int member) {
  constexpr int values = matrices * plane_points;
  constexpr int trips = (values + team - 1) / team;
  real held[trips];
  SEMTUNE_UNROLL
  for (int trip = 0; trip < trips; ++trip)
    held[trip] = load_once(all + lesser(member + trip * team, values - 1));
  SEMTUNE_UNROLL
  for (int trip = 0; trip < trips; ++trip) {
    const unsigned q = member + trip * team;
    constexpr int gap = column_pieces * Piece::length - points_1d;
    if (q < values) reinterpret_cast<real*>(shared.matrix)[q + q / points_1d * gap] = held[trip];
  }
}

SEMTUNE_INLINE void prefetch_element(const Arguments& arguments, int input, Offset element,
                                     int member) {
  const int values = input == matrix_input ? matrices * plane_points : element_points;
  arguments.input(input).from(element * values).prefetch(values, member, team);
}

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  const int in_block = elements_per_block == 1 ? 0 : thread_index() / team;
  const int member = thread_index() - in_block * team;
  Element& shared = shared_memory<Element[elements_per_block]>()[in_block];
  // Spare teams of the last block repeat the last element, and store the same bits over it.
  const unsigned position =
      lesser(block_index() * elements_per_block + in_block, arguments.count - 1);
  const Offset element = element_at(arguments, position);
  const Offset first = element * element_points;
  const Share share(member, plane_points);
  const auto point_of = [&](int n) { return first + share.major[n] * points_1d + share.minor[n]; };
  const auto in_column = [&](int n, int k) -> real& {
    return shared.slab[k * padded_plane + row_start(share.major[n]) + share.minor[n]];
  };

  Lines given;
  for_each_value([&](int n, int k) {
    given[n][k] = arguments.input(field_input).read_once(point_of(n), k * plane_points);
  });
  prefetch_element(arguments, diagonal_input, element, member);
  stage_matrices(
      in_global_memory(arguments.input(matrix_input).as()) + element * matrices * plane_points,
      shared, member);
  block_barrier();
  Lines columns;
  multiply_lines(shared, k_in, [&](int n, int k) { return given[n][k]; }, columns);

  for_each_index(Count<0, slabs>{}, [&](auto slab) {
    constexpr int lowest = decltype(slab)::value * planes;
    constexpr int count = lesser(planes, points_1d - lowest);
    const auto holds = [](int k) { return k >= lowest && k < lowest + count; };
    for_each_value([&](int n, int k) {
      finish_here(columns[n][k]);
      if (holds(k) && share.exists[n]) in_column(n, k - lowest) = columns[n][k];
    });
    block_barrier();
    solve_slab(arguments, shared, Share(member, count * points_1d), first + lowest * plane_points);
    for_each_value([&](int n, int k) {
      if (holds(k) && share.exists[n]) columns[n][k] = in_column(n, k - lowest);
    });
  });

  if constexpr (SEMTUNE_KNOB_RELAY == 1) {
    for_successor<elements_per_block>(arguments, position, [&](Offset successor) {
      prefetch_element(arguments, field_input, successor, member);
      prefetch_element(arguments, matrix_input, successor, member);
    });
  }
  multiply_lines(shared, k_out, [&](int n, int k) { return columns[n][k]; }, given);
  for_each_value([&](int n, int k) {
    finish_here(given[n][k]);
    if (share.exists[n]) arguments.output(0).write(point_of(n), k * plane_points, given[n][k]);
  });
}
#endif

}  // namespace kernel
