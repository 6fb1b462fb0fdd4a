// Operators that touch only layers inside the faces of elements, as an overlapping smoother needs.
#pragma once

#include "kinds/kind.hpp"

namespace semtune::core {

Kind face_kind();

}  // namespace semtune::core
