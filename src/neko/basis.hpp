#pragma once

#include "device/device.hpp"
#include "model/basis.hpp"
#include "neko/adapter.hpp"

namespace semtune::neko {

// The GLL or Gauss basis if the matrices are its own to rounding, so that what the offline job
// stored is found; else a basis made of them. Throws if the three directions differ.
core::Basis recognise_basis(const core::Device& device, core::Precision precision,
                            const Matrices& matrices, int lx, void* stream);

}  // namespace semtune::neko
