#pragma once

namespace kernel {

using int64 = long long;

constexpr int lesser(int a, int b) { return a < b ? a : b; }
constexpr int greater(int a, int b) { return a > b ? a : b; }
constexpr int common_divisor(int a, int b) { return b == 0 ? a : common_divisor(b, a % b); }
constexpr int covering(int length, int piece) { return (length + piece - 1) / piece; }
// The points of a line, a square or a cube.
constexpr int points_with(int side, int dim) {
  return side * (dim > 1 ? side : 1) * (dim > 2 ? side : 1);
}

// C++ has no arrays of length 0.
constexpr int at_least_one(int n) { return n > 0 ? n : 1; }

}  // namespace kernel
