// One element with known answers, and operators run on it through the public interface.
#pragma once

#include "kinds/element/geometry.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {

using core::Triple;
using core::Values;

struct Element {
  // x = r + 0.1st + 0.05s², y = s + 0.2rt + 0.1r, z = t + 0.15rs - 0.1s
  static Element curved(int lx, core::PointRule nodes = core::PointRule::gll);
  Element(const core::Basis& on, const Triple& points);

  core::Basis basis;
  Values x, y, z;
  core::Geometry arrays;  // with h1 = 1

  [[nodiscard]] Values constant(double value) const { return Values(value, x.size()); }
  [[nodiscard]] double volume() const { return arrays.at("B").sum(); }

  // The plan's outputs. Its inputs are taken by name, from `given` or else from `arrays`. An output
  // starts with what `given` has under its name.
  [[nodiscard]] std::vector<Values> run(const Plan& plan, core::Geometry given) const;
};

inline double dot(const Values& a, const Values& b) { return (a * b).sum(); }
inline double largest(const Values& values) { return std::abs(values).max(); }

}  // namespace semtune::test
