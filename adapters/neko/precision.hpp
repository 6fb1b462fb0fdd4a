// Nothing in an entry's arguments says what Neko's reals are, so the adapter is built for one
// precision, and looks for signs of the other.
#pragma once

#include "neko/adapter.hpp"

namespace semtune::neko {

constexpr Precision other_precision(Precision precision) {
  return precision == Precision::f64 ? Precision::f32 : Precision::f64;
}

inline void require_precision(const Adapter& adapter, std::size_t nekos_real_bytes) {
  if (nekos_real_bytes == real_bytes(adapter.precision())) return;
  fail(SEMTUNE_BAD_ARGUMENT,
       "this Neko's precision is {0}, but it is linked with semtune-neko-{1}: link it with "
       "semtune-neko-{0}",
       name_of(other_precision(adapter.precision())), name_of(adapter.precision()));
}

}  // namespace semtune::neko
