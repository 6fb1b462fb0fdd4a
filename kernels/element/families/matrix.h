// matrix: one block per element, with the contractions on the matrix cores. A derivative is D times
// the matrix whose columns are the element's lines, and it replaces them in shared memory.
#pragma once

#include "element/gpu.h"
#include "platform/tile.h"

namespace kernel {

constexpr int row_tiles = covering(points_1d, Tile::rows);
constexpr int depth_tiles = covering(points_1d, tile_depth);
constexpr int column_tiles = covering(plane_points, Tile::columns);
constexpr int thread_points = covering(element_points, threads);

// With `cubes=1`, one cube serves each slot and direction in turn, and the rest waits in registers.
constexpr MatrixLayout layout{shape, SEMTUNE_KNOB_CUBES};
constexpr bool one_cube = layout.one_cube;
constexpr int row_gap = layout.row_gap;

constexpr int place_of(int point) { return point + point / points_1d * row_gap; }

// Lays out the shared memory.
struct Cubes {
  real along[one_cube ? 1 : slots][one_cube ? 1 : 3][layout.cube];
};

// Holds this lane's values of D or its transpose, padded with zeros to whole tiles.
template <bool Transposed>
struct Operand {
  real value[row_tiles][depth_tiles];

  SEMTUNE_INLINE explicit Operand(int lane) {
    SEMTUNE_UNROLL
    for (int m = 0; m < row_tiles; ++m) {
      SEMTUNE_UNROLL
      for (int n = 0; n < depth_tiles; ++n) {
        const int i = m * Tile::rows + Tile::a_row(lane);
        const int l = n * tile_depth + Tile::depth(lane);
        value[m][n] = i < points_1d && l < points_1d ? derivative<Transposed>(i, l) : 0;
      }
    }
  }
};

// Differentiates along the direction in which neighbours are `Stride` apart. Each wave takes whole
// lines.
template <int Stride, bool Transposed>
SEMTUNE_INLINE void contract(real* cube, const Operand<Transposed>& d) {
  const int lane = thread_index() % wave_size;
  const auto inside = [](int l, int line) { return l < points_1d && line < plane_points; };
  const auto at = [&](int l, int line) -> real& {
    return cube[place_of(line % Stride + l * Stride + line / Stride * Stride * points_1d)];
  };
  for (int tile = thread_index() / wave_size; tile < column_tiles; tile += threads / wave_size) {
    const int first_line = tile * Tile::columns;
    real b[depth_tiles];
    SEMTUNE_UNROLL
    for (int n = 0; n < depth_tiles; ++n) {
      const int l = n * tile_depth + Tile::depth(lane);
      const int line = first_line + Tile::b_column(lane);
      b[n] = inside(l, line) ? at(l, line) : 0;
    }
    wave_barrier();
    SEMTUNE_UNROLL
    for (int m = 0; m < row_tiles; ++m) {
      Tile product;
      SEMTUNE_UNROLL
      for (int n = 0; n < depth_tiles; ++n) product.add_product(d.value[m][n], b[n]);
      SEMTUNE_UNROLL
      for (int result = 0; result < Tile::results; ++result) {
        const int i = m * Tile::rows + Tile::c_row(lane, result);
        const int line = first_line + Tile::c_column(lane, result);
        if (inside(i, line)) at(i, line) = product.sums[result];
      }
    }
  }
}

// Calls body(turn, q) for each of this thread's points.
template <class Body>
SEMTUNE_INLINE void for_each_point(const Body& body) {
  for_each_index(Count<0, thread_points>{}, [&](auto index) {
    constexpr int turn = decltype(index)::value;
    const int q = turn * threads + thread_index();
    if ((turn + 1) * threads <= element_points || q < element_points) body(turn, q);
  });
}

// Keeps what this thread's points have along each direction: first each field's values, then their
// derivatives, then each output's fluxes, and at last the transposed derivatives of those.
class Directions {
 public:
  SEMTUNE_INLINE explicit Directions(Cubes& cubes) : cubes_(cubes) {}

  SEMTUNE_INLINE real& at(int slot, int direction, int turn, int q) {
    if constexpr (one_cube) {
      return held_[slot][direction][turn];
    } else {
      return cubes_.along[slot][direction][q];
    }
  }

  // The whole block calls it.
  template <bool Transposed>
  SEMTUNE_INLINE void contract_all() {
    constexpr int count = Transposed ? flux_slots : fields;
    const Operand<Transposed> d(thread_index() % wave_size);
    if constexpr (one_cube) {
      for_each_index(Count<0, count>{}, [&](auto slot) {
        constexpr int n = decltype(slot)::value;
        if (Transposed && !has_flux(n)) return;
        contract_held<1>(held_[n][0], d);
        contract_held<points_1d>(held_[n][1], d);
        contract_held<plane_points>(held_[n][2], d);
      });
    } else {
      block_barrier();
      SEMTUNE_ROLLED
      for (int n = 0; n < count; ++n) {
        if (Transposed && !has_flux(n)) continue;
        contract<1>(cubes_.along[n][0], d);
        contract<points_1d>(cubes_.along[n][1], d);
        contract<plane_points>(cubes_.along[n][2], d);
      }
      block_barrier();
    }
  }

 private:
  // It starts and ends with each thread at its own points, so it needs no barrier on either side.
  template <int Stride, bool Transposed>
  SEMTUNE_INLINE void contract_held(real (&values)[thread_points], const Operand<Transposed>& d) {
    real* const cube = cubes_.along[0][0];
    for_each_point([&](int turn, int q) { cube[place_of(q)] = values[turn]; });
    block_barrier();
    contract<Stride>(cube, d);
    block_barrier();
    for_each_point([&](int turn, int q) { values[turn] = cube[place_of(q)]; });
  }

  Cubes& cubes_;
  real held_[slots][3][thread_points];
};

SEMTUNE_KERNEL void SEMTUNE_NAME(const Arguments arguments) {
  check_list(arguments);
  auto& cubes = shared_memory<WithTotals<Cubes>>();
  if (finish_totals(arguments, cubes)) return;
  const Offset element = element_at(arguments, block_index());
  const Offset first = element * element_points;
  const Pointwise evaluate(arguments, element);
  BlockTotals totals;
  Directions along(cubes);

  // The first few points' coefficients are on their way during the contractions.
  constexpr int early = 2;
  Coefficients coefficients[thread_points];
  real value[thread_points][at_least_one(fields)];
  real direct[thread_points][at_least_one(point_outputs)];
  for_each_point([&](int turn, int q) {
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      value[turn][n] = field_value(arguments, n, first, q);
      SEMTUNE_UNROLL
      for (int direction = 0; direction < 3; ++direction)
        along.at(n, direction, turn, q) = value[turn][n];
    }
    if (turn < early) coefficients[turn].read(arguments, first, q);
  });
  if constexpr (fields > 0) along.contract_all<false>();

  for_each_point([&](int turn, int q) {
    if (turn >= early) coefficients[turn].read(arguments, first, q);
    Point point;
    SEMTUNE_UNROLL
    for (int n = 0; n < fields; ++n) {
      point.field[n] = {value[turn][n], along.at(n, 0, turn, q), along.at(n, 1, turn, q),
                        along.at(n, 2, turn, q)};
    }
    evaluate(location_of(q % points_1d, q / points_1d % points_1d, q / plane_points),
             coefficients[turn], point);
    totals.add(point.terms);
    SEMTUNE_UNROLL
    for (int n = 0; n < point_outputs; ++n) {
      direct[turn][n] = point.output[n].direct;
      if (has_flux(n)) {
        along.at(n, 0, turn, q) = point.output[n].r;
        along.at(n, 1, turn, q) = point.output[n].s;
        along.at(n, 2, turn, q) = point.output[n].t;
        if constexpr (one_cube) {
          SEMTUNE_UNROLL
          for (int direction = 0; direction < 3; ++direction)
            finish_here(along.at(n, direction, turn, q));
        }
      } else {
        store_output(arguments, n, first, q, direct[turn][n]);
      }
    }
  });
  totals.finish(arguments, cubes, false);
  if constexpr (!any_flux) return;

  along.contract_all<true>();
  for_each_point([&](int turn, int q) {
    SEMTUNE_UNROLL
    for (int n = 0; n < flux_slots; ++n) {
      if (!has_flux(n)) continue;
      store_output(arguments, n, first, q,
                   total(n, along.at(n, 0, turn, q) + along.at(n, 1, turn, q),
                         along.at(n, 2, turn, q), direct[turn][n]));
    }
  });
}

}  // namespace kernel
