// pencil's shared memory. A thread owns a column, and the columns become r-lines and s-lines by
// passing through cubes. A slot that has no cubes of its own is held in registers, and borrows the
// first slot's for each derivative, which costs barriers but lets more blocks run at once.
#pragma once

#include "element/transfer.h"

namespace kernel {

constexpr bool even_odd = SEMTUNE_KNOB_EVENODD == 1;

// So many slots have an r-cube and an s-cube. With none, one cube serves both directions in turn.
constexpr int resident_slots =
    SEMTUNE_KNOB_CUBES == 0 ? slots : lesser(SEMTUNE_KNOB_CUBES / 2, slots);
constexpr bool is_held(int slot) { return resident_slots < slots && slot >= resident_slots; }

// Neighbouring threads take `s_run` s-lines of one plane, and then as many of the next. Planes that
// are that long modulo the bank count put those lines in different banks. Runs of 4 need the least
// gap.
constexpr int s_run = banks == 16 && lx % 8 == 4 ? 4 : lx;
constexpr int s_plane = plane_points + (banks - (plane_points - s_run) % banks) % banks;

// With two sizes, the r-cubes also serve as the buffers between the nodes and the points.
constexpr bool differentiates = uses_gradients || any_flux;
constexpr int r_cubes =
    two_sizes ? greater(slots, restricts ? point_outputs : 0) : at_least_one(resident_slots);
constexpr int r_stride = (differentiates ? longest_row : node_lx) * padded_plane;
constexpr bool has_s_cubes = differentiates && resident_slots > 0;
using Steps = Transfer<node_lx, r_stride, even_odd>;

// Lays out the shared memory.
struct Cubes {
  real r[r_cubes][elements_per_block * r_stride];
  real s[has_s_cubes ? resident_slots : 1][has_s_cubes ? elements_per_block * lx * s_plane : 1];
};

SEMTUNE_INLINE real* r_line_of(Cubes& cubes, int slot, const Column& column) {
  return &cubes.r[slot][column.slot * r_stride + column.j * padded_plane + row_start(column.i)];
}

template <bool Transposed>
SEMTUNE_INLINE void differentiate_row(real* row) {
  real line[lx];
  read_row(row, line);
  fill_row<lx>(row, [&](const auto& sink) { differentiate<Transposed, even_odd>(line, sink); });
}

// This thread's r-line and s-line of one slot, in place.
template <bool Transposed>
SEMTUNE_INLINE void differentiate_lines(Cubes& cubes, int slot, const Column& column) {
  real* const r_line = r_line_of(cubes, slot, column);
  const int s_i =
      s_run == lx ? column.i : column.member % s_run + column.member / (s_run * lx) * s_run;
  const int s_k = s_run == lx ? column.j : column.member / s_run % lx;
  real* const s_line = &cubes.s[slot][s_i + (s_k + lx * column.slot) * s_plane];
  if constexpr (SEMTUNE_KNOB_PACKED == 1) {
    Pair lines[lx];
    SEMTUNE_UNROLL
    for (int l = 0; l < lx; ++l) lines[l] = Pair{value_in_row(r_line, l), s_line[l * lx]};
    fill_row<lx>(r_line, [&](const auto& sink) {
      differentiate<Transposed, even_odd>(lines, [&](int l, Pair both) {
        sink(l, both[0]);
        s_line[l * lx] = both[1];
      });
    });
  } else {
    real line[lx];
    schedule_apart(0, [&] {
      read_row(r_line, line);
      fill_row<lx>(r_line,
                   [&](const auto& sink) { differentiate<Transposed, even_odd>(line, sink); });
    });
    schedule_apart(1, [&] {
      read_line(line, [&](int l) { return s_line[l * lx]; });
      differentiate<Transposed, even_odd>(line, [&](int l, real x) { s_line[l * lx] = x; });
    });
  }
}

// Keeps what this thread's column has along r and along s: first each field's values, then their
// derivatives, then each output's fluxes, and at last the transposed derivatives of those.
class InPlane {
 public:
  SEMTUNE_INLINE InPlane(Cubes& cubes, const Column& column)
      : cubes_(cubes),
        r_first_(Steps::place_of(column)),
        s_first_(column.member + column.slot * lx * s_plane) {}

  SEMTUNE_INLINE real r(int n, int k) const { return is_held(n) ? held_r_[n][k] : r_cube(n, k); }
  SEMTUNE_INLINE real s(int n, int k) const { return is_held(n) ? held_s_[n][k] : s_cube(n, k); }

  SEMTUNE_INLINE void set_value(int n, int k, real value) {
    if (is_held(n)) {
      held_r_[n][k] = held_s_[n][k] = value;
    } else {
      r_cube(n, k) = s_cube(n, k) = value;
    }
  }

  SEMTUNE_INLINE void set_fluxes(int n, int k, const Output& output) {
    if (is_held(n)) {
      finish_here(held_r_[n][k] = output.r);
      finish_here(held_s_[n][k] = output.s);
    } else {
      r_cube(n, k) = output.r;
      s_cube(n, k) = output.s;
    }
  }

  // The whole block calls it, at a time when the first slot's cubes are free. It starts and ends
  // with each thread in its own column, so it needs no barrier on either side.
  template <bool Transposed>
  SEMTUNE_INLINE void differentiate_held(int n, const Column& column) {
    const auto in_r_cube = [&](int k) -> real& { return r_cube(0, k); };
    const auto in_s_cube = [&](int k) -> real& { return s_cube(0, k); };
    if constexpr (resident_slots > 0) {
      lend(held_r_[n], in_r_cube);
      lend(held_s_[n], in_s_cube);
      between_barriers([&] { differentiate_lines<Transposed>(cubes_, 0, column); });
      read_line(held_r_[n], in_r_cube);
      read_line(held_s_[n], in_s_cube);
    } else {
      lend(held_r_[n], in_r_cube);
      between_barriers([&] { differentiate_row<Transposed>(r_line_of(cubes_, 0, column)); });
      read_line(held_r_[n], in_r_cube);
      lend(held_s_[n], in_r_cube);
      between_barriers([&] {
        real* const first =
            &cubes_.r[0][column.slot * r_stride + column.j * padded_plane + column.i];
        real line[lx];
        read_line(line, [&](int j) { return first[row_start(j)]; });
        differentiate<Transposed, even_odd>(line, [&](int j, real x) { first[row_start(j)] = x; });
      });
      read_line(held_s_[n], in_r_cube);
    }
  }

 private:
  SEMTUNE_INLINE real& r_cube(int n, int k) const {
    return cubes_.r[n][r_first_ + k * padded_plane];
  }
  SEMTUNE_INLINE real& s_cube(int n, int k) const { return cubes_.s[n][s_first_ + k * s_plane]; }

  template <class Place>
  static SEMTUNE_INLINE void lend(const real (&values)[lx], const Place& place) {
    SEMTUNE_UNROLL
    for (int k = 0; k < lx; ++k) place(k) = values[k];
  }

  template <class Work>
  static SEMTUNE_INLINE void between_barriers(const Work& work) {
    block_barrier();
    work();
    block_barrier();
  }

  Cubes& cubes_;
  int r_first_;
  int s_first_;
  real held_r_[slots][lx];
  real held_s_[slots][lx];
};

}  // namespace kernel
