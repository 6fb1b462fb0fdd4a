// A kind of kernel that the library does not have, written against its interface alone.
//
// `toy_resample` takes lx values per element and gives `width` of them. The first launch picks them
// through a table that the plan owns. The second turns each element's into running sums, which
// needs all that the first has written.
#pragma once

#include "kinds/kind.hpp"

namespace semtune::core {

Kind toy_kind();

}  // namespace semtune::core
