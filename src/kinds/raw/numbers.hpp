// The types that the arguments of a user's kernel may have.
#pragma once

#include <cstdint>

#include "support/keywords.hpp"

namespace semtune::core {

// clang-format off
enum class ArgumentType : std::uint8_t {
  f32, f64, int8, uint8, int16, uint16, int32, uint32, int64, uint64, structure
};
inline Words words(ArgumentType /*type*/) {
  return {"f32", "f64", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "struct"};
}

// Calls the function with a zero of that type. A struct consists of bytes.
template <class Function>
auto with_type(ArgumentType type, const Function& function) {
  switch (type) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the types differ.
    case ArgumentType::f32: return function(float{});
    case ArgumentType::f64: return function(double{});
    case ArgumentType::int8: return function(std::int8_t{});
    case ArgumentType::int16: return function(std::int16_t{});
    case ArgumentType::uint16: return function(std::uint16_t{});
    case ArgumentType::int32: return function(std::int32_t{});
    case ArgumentType::uint32: return function(std::uint32_t{});
    case ArgumentType::int64: return function(std::int64_t{});
    case ArgumentType::uint64: return function(std::uint64_t{});
    default: return function(std::uint8_t{});
  }
}
// clang-format on

inline bool is_real(ArgumentType type) {
  return type == ArgumentType::f32 || type == ArgumentType::f64;
}

inline int bytes_per_value(ArgumentType type) {
  return with_type(type, [](auto zero) { return static_cast<int>(sizeof(zero)); });
}

// Writes the number as a value of that type. Returns false if the type cannot hold it.
bool store_number(ArgumentType type, long double number, void* place);

}  // namespace semtune::core
