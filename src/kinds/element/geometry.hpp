#pragma once

#include <map>
#include <string>

#include "kinds/element/tensor.hpp"
#include "support/random.hpp"

namespace semtune::core {

// An element's geometric arrays, under the names that operators give their inputs: g11 to g23,
// drdx to dtdz (which hold J·∂r/∂x and so on), jacinv and B.
using Geometry = std::map<std::string, Values>;

// Takes the tangents along r, s and t, each as its x, y and z.
Geometry geometry_of_tangents(const Basis& basis, const std::array<Triple, 3>& tangents);

// Takes the points' x, y and z.
Geometry geometry_of(const Basis& basis, const Triple& coordinates);

// Takes a straight-sided element: the x of its eight corners, r fastest, then their y and z.
Geometry geometry_of_corners(const Basis& basis, const double* vertices);

// Returns those 24 values for an element on GLL nodes.
Values corners_of(int lx, const Triple& coordinates);

// The points of a sheared and curved element. A box would hide errors in g12, g13 and g23.
// No coordinate is further from 0 than random_element_reach.
constexpr double random_element_reach = 2.1;
Triple random_element(const Basis& basis, Random& random);

}  // namespace semtune::core
