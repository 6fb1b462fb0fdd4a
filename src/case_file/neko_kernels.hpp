// The kernels that serve Neko. The adapter and the offline job both describe them through this
// file, so that the one finds what the other has stored.
#pragma once

#include <string_view>

#include "kinds/element/basis.hpp"
#include "model/settings.hpp"

namespace semtune::core {

// Names one kernel: a built-in operator, or one of those here whose names start with `neko_`.
struct NekoKernel {
  std::string_view op;
  int lx = 0;  // of the elements, also for a vector kernel; 1 if it runs on single values
  BasisKind basis = BasisKind::gll;
  int lxd = 0;
  BasisKind quadrature = BasisKind::gauss;

  auto operator<=>(const NekoKernel&) const = default;
};

// Holds the arguments of tune_or_load for a kernel.
struct NekoRequest {
  int lx;
  Settings settings;
  int count_per_element;  // what `apply` takes for each element
};

// `settings.elements` counts elements. A pin that names no operator is kept only for the operators
// of Neko's element entries, since a family that suits those may not run the others.
NekoRequest request_for(const NekoKernel& kernel, Settings settings);

}  // namespace semtune::core
