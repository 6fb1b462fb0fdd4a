// The matrix cores: one wave adds A·B to C, where A is `rows` by 4 and B is 4 by `columns`. A lane
// holds one value of A, one of B, and `results` of C; the functions say which.
#pragma once

#include "platform/base.h"

namespace kernel {

constexpr int tile_depth = 4;

#if defined(SEMTUNE_NVIDIA)
// Holds one lane's part of a product, and says where its values lie.
struct Tile {
  static constexpr int rows = 8, columns = 8, results = 2;
  real sums[results] = {};

  static SEMTUNE_INLINE int depth(int lane) { return lane % 4; }
  static SEMTUNE_INLINE int a_row(int lane) { return lane / 4; }
  static SEMTUNE_INLINE int b_column(int lane) { return lane / 4; }
  static SEMTUNE_INLINE int c_row(int lane, int /*result*/) { return lane / 4; }
  static SEMTUNE_INLINE int c_column(int lane, int result) { return lane % 4 * 2 + result; }

  SEMTUNE_INLINE void add_product(real a, real b) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(sums[0]), "+d"(sums[1])
                 : "d"(a), "d"(b));
  }
};
#else
// The small form is four 4×4×4 products side by side, which get the same A.
struct Tile {
  static constexpr int rows = SEMTUNE_KNOB_TILE == 4 ? 4 : 16, columns = 16, results = rows / 4;
  using Sums = real __attribute__((vector_size(4 * sizeof(real))));
  Sums sums = {};

  static SEMTUNE_INLINE int depth(int lane) { return lane / 16; }
  static SEMTUNE_INLINE int a_row(int lane) { return lane % rows; }
  static SEMTUNE_INLINE int b_column(int lane) { return lane % 16; }
  static SEMTUNE_INLINE int c_row(int lane, int result) {
    return sizeof(real) == 8 ? lane / 16 + 4 * result : lane / 16 * 4 + result;
  }
  static SEMTUNE_INLINE int c_column(int lane, int /*result*/) { return lane % 16; }

  SEMTUNE_INLINE void add_product(real a, real b) {
#if SEMTUNE_KNOB_TILE == 4
    sums[0] = __builtin_amdgcn_mfma_f64_4x4x4f64(a, b, sums[0], 0, 0, 0);
#elif SEMTUNE_REAL_BYTES == 8
    sums = __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, sums, 0, 0, 0);
#else
    sums = __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, sums, 0, 0, 0);
#endif
  }
};
#endif

}  // namespace kernel
