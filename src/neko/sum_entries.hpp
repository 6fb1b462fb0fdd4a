// Runs Neko's many inner products at once.
#pragma once

#include "neko/program.hpp"

namespace semtune::neko {

// `h` is on the host, and gets this rank's sum of w * v[k] * mult for each k below `count`.
void take_glsc3_many(Adapter& adapter, const Call& call, void* h, const void* w, const void* v,
                     const void* mult, int count, int values);

}  // namespace semtune::neko
