#pragma once

#include <array>
#include <vector>

#include "kinds/element/basis.hpp"
#include "neko/matrix.hpp"

namespace semtune::neko {

// Points to the matrices of one call. Those that an entry does not get are null.
struct Matrices {
  std::array<const void*, 3> plain{};
  std::array<const void*, 3> transposed{};
  const void* w3 = nullptr;
};

// Keeps copies of the matrices of one call.
class MatrixCopies {
 public:
  MatrixCopies(const core::Device& device, core::Precision precision, const Matrices& matrices,
               int lx, void* stream);

  // Whether Neko still has them at these addresses. It makes and frees a space's matrices together,
  // so one of them and the weights stand for all.
  [[nodiscard]] bool are_current(const core::Device& device) const;

  // The GLL or Gauss basis if the matrices are its own to rounding, so that what the offline job
  // stored is found; else a basis made of them. Throws if the three directions differ.
  [[nodiscard]] core::Basis basis() const;

 private:
  core::Precision precision_;
  int lx_;
  std::vector<MatrixCopy> plain_;
  std::vector<MatrixCopy> transposed_;
  MatrixCopy w3_;
};

}  // namespace semtune::neko
