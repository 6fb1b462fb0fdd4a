// pencil's shared memory. A thread owns a column, and the columns become r-lines and s-lines by
// passing through cubes. A slot that has no cubes of its own is held in registers, and borrows the
// first slot's for each derivative, which costs barriers but lets more blocks run at once.
#pragma once

#include "element/families/pencil_stage.h"
#include "element/transfer.h"

namespace kernel {

constexpr bool even_odd = SEMTUNE_KNOB_EVENODD == 1;

constexpr PencilLayout layout{shape, elements_per_block, SEMTUNE_KNOB_CUBES, is_staged};
constexpr int resident_slots = layout.resident_slots;
constexpr int r_stride = layout.r_stride;
constexpr int s_run = layout.s_run;
constexpr int s_plane = layout.s_plane;
using Steps = Transfer<nodes_1d, r_stride, even_odd>;

constexpr bool is_held(int slot) { return resident_slots < slots && slot >= resident_slots; }

// Lays out the shared memory.
struct Cubes : StageMemory<values_of_stage> {
  real r[layout.r_cubes][elements_per_block * r_stride];
  real s[layout.s_cubes][layout.s_cube];
};

SEMTUNE_INLINE real* r_line_of(Cubes& cubes, int slot, const Column& column) {
  return &cubes.r[slot][column.in_block * r_stride + column.j * padded_plane + row_start(column.i)];
}

template <bool Transposed>
SEMTUNE_INLINE void differentiate_row(real* row) {
  real line[points_1d];
  read_row(row, line);
  fill_row<points_1d>(row,
                      [&](const auto& sink) { differentiate<Transposed, even_odd>(line, sink); });
}

// This thread's r-line and s-line of one slot, in place.
template <bool Transposed>
SEMTUNE_INLINE void differentiate_lines(Cubes& cubes, int slot, const Column& column) {
  real* const r_line = r_line_of(cubes, slot, column);
  const int s_i = s_run == points_1d
                      ? column.i
                      : column.member % s_run + column.member / (s_run * points_1d) * s_run;
  const int s_k = s_run == points_1d ? column.j : column.member / s_run % points_1d;
  real* const s_line = &cubes.s[slot][s_i + (s_k + points_1d * column.in_block) * s_plane];
  if constexpr (SEMTUNE_KNOB_PACKED == 1) {
    Pair lines[points_1d];
    SEMTUNE_UNROLL
    for (int l = 0; l < points_1d; ++l)
      lines[l] = Pair{value_in_row(r_line, l), s_line[l * points_1d]};
    fill_row<points_1d>(r_line, [&](const auto& sink) {
      differentiate<Transposed, even_odd>(lines, [&](int l, Pair both) {
        sink(l, both[0]);
        s_line[l * points_1d] = both[1];
      });
    });
  } else {
    real line[points_1d];
    schedule_apart(0, [&] {
      read_row(r_line, line);
      fill_row<points_1d>(
          r_line, [&](const auto& sink) { differentiate<Transposed, even_odd>(line, sink); });
    });
    schedule_apart(1, [&] {
      read_line(line, [&](int l) { return s_line[l * points_1d]; });
      differentiate<Transposed, even_odd>(line, [&](int l, real x) { s_line[l * points_1d] = x; });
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
        s_first_(column.member + column.in_block * points_1d * s_plane) {}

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
            &cubes_.r[0][column.in_block * r_stride + column.j * padded_plane + column.i];
        real line[points_1d];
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
  static SEMTUNE_INLINE void lend(const real (&values)[points_1d], const Place& place) {
    SEMTUNE_UNROLL
    for (int k = 0; k < points_1d; ++k) place(k) = values[k];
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
  real held_r_[slots][points_1d];
  real held_s_[slots][points_1d];
};

}  // namespace kernel
