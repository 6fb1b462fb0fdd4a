// Runs Neko's interpolation, and the parts of its Schwarz smoother.
#pragma once

#include "neko/program.hpp"

namespace semtune::neko {

// `call.work` has the sizes of u and of v. The matrices are Neko's A, Bt and Ct.
void take_tnsr3d(Adapter& adapter, const Call& call, void* v, const void* u,
                 const std::array<const void*, 3>& matrices, int elements);

// Neko's own kernel also overwrites r, with values that nothing uses.
void take_fdm(Adapter& adapter, const Call& call, void* e, const void* r, const void* s,
              const void* d, int elements, void* stream);

// These add and strip one layer of zeros. `call.work` has the size without it.
void take_toext(Adapter& adapter, const Call& call, void* extended, const void* plain, int elements,
                void* stream);
void take_toreg(Adapter& adapter, const Call& call, void* plain, const void* extended, int elements,
                void* stream);

// Refers to one layer inside the faces of an array's elements, with its factor.
struct Layer {
  void* array;
  int depth;
  const void* factor;  // one real, on the host
};

// The first layer becomes the sum of both.
void take_extrude(Adapter& adapter, const Call& call, const Layer& to, const Layer& from,
                  int elements, void* stream);

}  // namespace semtune::neko
