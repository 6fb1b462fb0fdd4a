#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/basis.hpp"
#include "model/kernel.hpp"
#include "model/keywords.hpp"
#include "model/operator.hpp"

namespace semtune::core {

struct Problem {
  Operator op;
  Precision precision = Precision::f64;
  Basis basis;      // empty for a vector kernel, whose lx is 0
  int cluster = 0;  // a clustered operator's width

  [[nodiscard]] int lx() const { return basis.lx(); }
  [[nodiscard]] int plane_points() const { return lx() * lx(); }
  [[nodiscard]] int element_points() const { return lx() > 0 ? lx() * lx() * lx() : 1; }
  [[nodiscard]] int real_bytes() const { return precision == Precision::f64 ? 8 : 4; }
  [[nodiscard]] double epsilon() const { return precision == Precision::f64 ? 0x1p-52 : 0x1p-23; }

  [[nodiscard]] int value_bytes(const Array& array) const;
  // One for each of op.arrays().
  [[nodiscard]] std::vector<Footprint> footprints() const;

  // "ax_helm f64 lx 8", "dot f32"
  [[nodiscard]] std::string title() const;
};

// Throws unless lx is in range.
void check_lx(std::int64_t lx);

// The size classes of a back end, ascending. A class is log2 of a number of points.
std::vector<int> size_classes(Backend backend);

// The class that is nearest in log2; without a hint, the largest.
int size_class_of_points(double points, Backend backend);
int size_class_for(const Problem& problem, Backend backend, std::optional<std::int64_t> elements);

std::int64_t elements_for_points(const Problem& problem, std::int64_t points);

}  // namespace semtune::core
