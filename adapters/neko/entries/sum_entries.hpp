// Runs Neko's inner products, and the projection of a Neko with device MPI.
#pragma once

#include "neko/program.hpp"

namespace semtune::neko {

// The results are reals on the host. They are sums over all ranks if Neko's own are, as with device
// MPI, NCCL or NVSHMEM.
void take_glsc3(Adapter& adapter, const Call& call, void* sum, const void* a, const void* b,
                const void* c, int values, void* stream);

// `h` gets the sum of w * v[k] * mult for each k below `count`.
void take_glsc3_many(Adapter& adapter, const Call& call, void* h, const void* w, const void* v,
                     const void* mult, int count, int values, void* stream);

// Holds the arguments of project_on and project_ortho.
struct Projection {
  void* coefficients;  // room for `count` reals, on the device
  void* b;
  const void* solutions;
  const void* right_hand_sides;
  const void* mult;
  void* x;
  int count;
  int values;
};

// Takes from b its part in the space of the right-hand sides, and sets x to the solution for that.
void take_project_on(Adapter& adapter, const Call& call, const Projection& projection);

// b and x are the last vectors of their lists, and are made orthogonal to the others. `norm` is a
// real on the host, and gets the norm that x had.
void take_project_ortho(Adapter& adapter, const Call& call, const Projection& projection,
                        void* norm);

}  // namespace semtune::neko
