// Borrows the arrays of libCEED's vectors.
#pragma once

#include "libceed/api.hpp"

namespace semtune::ceed {

// Gives each array back when it ends. A kernel that has been launched on the default stream is
// still ordered ahead of what libCEED does next.
class BorrowedArrays {
 public:
  explicit BorrowedArrays(CeedMemType memory) : memory_(memory) {}
  BorrowedArrays(const BorrowedArrays&) = delete;
  BorrowedArrays& operator=(const BorrowedArrays&) = delete;
  ~BorrowedArrays() {
    for (auto [vector, array] : read_) CeedVectorRestoreArrayRead(vector, &array);
    for (auto [vector, array] : written_) CeedVectorRestoreArray(vector, &array);
  }

  const CeedScalar* to_read(CeedVector vector) {
    const CeedScalar* array = nullptr;
    call(CeedVectorGetArrayRead(vector, memory_, &array));
    return read_.emplace_back(vector, array).second;
  }

  CeedScalar* to_write(CeedVector vector, bool keeps_values) {
    CeedScalar* array = nullptr;
    call((keeps_values ? CeedVectorGetArray : CeedVectorGetArrayWrite)(vector, memory_, &array));
    return written_.emplace_back(vector, array).second;
  }

 private:
  CeedMemType memory_;
  std::vector<std::pair<CeedVector, const CeedScalar*>> read_;
  std::vector<std::pair<CeedVector, CeedScalar*>> written_;
};

// Owns a vector.
class OwnVector {
 public:
  OwnVector(Ceed ceed, CeedSize length) { call(CeedVectorCreate(ceed, length, &vector_)); }
  OwnVector(const OwnVector&) = delete;
  OwnVector& operator=(const OwnVector&) = delete;
  ~OwnVector() { CeedVectorDestroy(&vector_); }

  [[nodiscard]] CeedVector get() const { return vector_; }

 private:
  CeedVector vector_ = nullptr;
};

}  // namespace semtune::ceed
