#pragma once

#include <utility>

namespace semtune::core {

// Makes the value of a static variable that must outlast the program's own exit handlers and
// global objects, which may still call the library.
template <class Value, class... Args>
Value* never_destroyed(Args&&... args) {
  return new Value(std::forward<Args>(args)...);
}

}  // namespace semtune::core
