// Runs Neko's inner products. They give this rank's sums, as reals on the host.
#pragma once

#include "neko/program.hpp"

namespace semtune::neko {

void take_glsc3(Adapter& adapter, const Call& call, void* sum, const void* a, const void* b,
                const void* c, int values);

// `h` gets the sum of w * v[k] * mult for each k below `count`.
void take_glsc3_many(Adapter& adapter, const Call& call, void* h, const void* w, const void* v,
                     const void* mult, int count, int values);

}  // namespace semtune::neko
