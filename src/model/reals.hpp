// Arrays of either precision, as bytes.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/keywords.hpp"

namespace semtune::core {

inline int real_bytes(Precision precision) { return precision == Precision::f64 ? 8 : 4; }
inline double epsilon(Precision precision) {
  return precision == Precision::f64 ? 0x1p-52 : 0x1p-23;
}

inline double rounded(double value, Precision precision) {
  return precision == Precision::f64 ? value : static_cast<float>(value);
}

inline std::string bytes_of(std::span<const double> values, Precision precision) {
  if (precision == Precision::f64) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
  }
  const std::vector<float> narrow(values.begin(), values.end());
  return {reinterpret_cast<const char*>(narrow.data()), narrow.size() * sizeof(float)};
}

template <class Value>
std::string raw_bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

inline double real_at(std::string_view bytes, std::size_t index, Precision precision) {
  const auto read = [&](auto value) -> double {
    std::memcpy(&value, &bytes[index * sizeof(value)], sizeof(value));
    return value;
  };
  return precision == Precision::f64 ? read(0.0) : read(0.0F);
}

}  // namespace semtune::core
