#include "kinds/raw/numbers.hpp"

#include <cstring>
#include <limits>

namespace semtune::core {

bool store_number(ArgumentType type, long double number, void* place) {
  return with_type(type, [&]<class Value>(Value value) {
    using Limits = std::numeric_limits<Value>;
    if (number < Limits::lowest() || number > Limits::max()) return false;
    value = static_cast<Value>(number);
    std::memcpy(place, &value, sizeof(value));
    return is_real(type) || value == number;
  });
}

}  // namespace semtune::core
