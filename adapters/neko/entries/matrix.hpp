// Neko passes its small matrices with each call, where a plan has them compiled in.
#pragma once

#include <cstdint>
#include <vector>

#include "neko/adapter.hpp"

namespace semtune::neko {

// Keeps copies of the matrices of one call, and tells whether their addresses still hold them.
class MatrixCopies {
 public:
  enum class State : std::uint8_t {
    same,
    replaced,              // Neko has freed them, and put others at their addresses
    overwritten,           // since the call before this one
    overwritten_unnoticed  // perhaps earlier, and then calls have been served with the old values
  };

  // Waits for the stream. A null address gives an empty copy.
  MatrixCopies(const Adapter& adapter, std::vector<Region> matrices, void* stream);

  // Reading the values waits for the device, so this does that for the first calls and then seldom.
  // Neko itself never overwrites the matrices of a space.
  State look(const Adapter& adapter, void* stream);

  [[nodiscard]] const Values& operator[](std::size_t n) const { return values_.at(n); }

 private:
  [[nodiscard]] std::vector<Values> read(const Adapter& adapter, void* stream) const;
  [[nodiscard]] std::uint64_t allocation(const Adapter& adapter) const;

  std::vector<Region> matrices_;
  std::uint64_t allocation_;
  bool is_on_host_;
  std::vector<Values> values_;
  std::int64_t calls_ = 0;
};

// Throws unless no result has come from values that were overwritten.
void refuse_if_unnoticed(MatrixCopies::State state);

Values transposed(const Values& matrix, std::size_t rows);

// Whether two matrices are the same but for the last digits, which Neko's iteration for its nodes
// stops short of.
bool agree(const Values& a, const Values& b, Precision precision);

}  // namespace semtune::neko
