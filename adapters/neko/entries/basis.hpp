// Finds the basis that the matrices of an element operator belong to.
#pragma once

#include <array>
#include <optional>

#include "neko/entries/matrix.hpp"

namespace semtune::neko {

// Points to the matrices of one call. Those that an entry does not get are null.
struct Matrices {
  std::array<const void*, 3> plain{};
  std::array<const void*, 3> transposed{};
  const void* w3 = nullptr;

  auto operator<=>(const Matrices&) const = default;
};

// Throws if they are those of a Neko of the other precision.
MatrixCopies copies_of(const Adapter& adapter, const Matrices& matrices, int lx, void* stream);

// Names the GLL or the Gauss basis, or else holds one that is made of Neko's matrices.
struct FoundBasis {
  std::optional<Basis> known;
  std::vector<double> derivative, weights;

  auto operator<=>(const FoundBasis&) const = default;
};

// A known basis is taken if the matrices are its own to rounding, so that what the offline job
// stored is found. Throws if the three directions differ.
FoundBasis basis_of(const MatrixCopies& copies, int lx, Precision precision);

}  // namespace semtune::neko
