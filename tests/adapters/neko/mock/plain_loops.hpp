// What Neko's kernels work out, in plain loops over whole meshes.
#pragma once

#include "kinds/element/reference.hpp"
#include "kinds/element/tensor.hpp"
#include "kinds/pointwise/declaration.hpp"

namespace mock_neko {

using namespace semtune::core;

inline std::size_t cubed(int lx) { return std::size_t{1} * lx * lx * lx; }

Values transposed(const Values& matrix, std::size_t rows);

// From the nodes of a GLL basis to those of another.
Values interpolation(int lx, PointRule to, int lxd);

// Applies one matrix with this many rows along each direction of each element.
Values tensor_product(const std::array<Values, 3>& matrices, int rows, const Values& u);

// Runs the reference of an operator on every element. Each array is divided evenly among them.
std::vector<Values> on_elements(const Reference& reference, const Basis& basis, int elements,
                                std::vector<Values> outputs, const std::vector<Values>& inputs);

Values fdm(int lx, const Values& r, const Values& s, const Values& d);

// These add and strip one layer of zeros; lx is the size without it.
Values extended(int lx, const Values& u);
Values stripped(int lx, const Values& u);

// Inside each of the six faces, a[layer] becomes keep * a[layer] + take * b[from].
void extrude(int lx, Values& a, int layer, double keep, const Values& b, int from, double take);

// These are Neko's numbers for the operations of gather-scatter.
constexpr int sum = 1, product = 2, minimum = 3, maximum = 4;
double combined(int op, double a, double b);

// The inner product of w with each vector.
Values products(const Values& w, const std::vector<Values>& vectors);

}  // namespace mock_neko
