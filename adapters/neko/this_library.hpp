// What the files that are built once per precision share.
#pragma once

#include "neko/program.hpp"

// It is weak, so that the programs with which Neko's configure tries its flags still link.
extern "C" [[gnu::weak, gnu::visibility("default")]] void* glb_cmd_queue;

namespace semtune::neko {

constexpr Precision library_precision = Precision::NEKO_PRECISION;
using Real = std::conditional_t<library_precision == Precision::f64, double, float>;

}  // namespace semtune::neko
