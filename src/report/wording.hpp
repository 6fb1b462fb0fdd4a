// How the report's parts speak of an entry. The results are plain text.
#pragma once

#include <string>

#include "cache/entry.hpp"

namespace semtune::core {

// 0 if there is no ceiling.
inline double fraction_of(const Timing& timing) {
  return timing.time_us > 0 ? timing.ceiling_us / timing.time_us : 0;
}

std::string device_of(const Key& key);

// Gives all that tells entries of one device and operator apart, but for lx.
std::string variant_of(const Entry& entry);

}  // namespace semtune::core
