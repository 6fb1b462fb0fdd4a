#include "neko/entries/matrix.hpp"

#include <algorithm>
#include <cstring>

namespace semtune::neko {
namespace {

constexpr int calls_that_all_read = 8;
constexpr int calls_between_reads = 64;

bool have_same_bits(const Values& a, const Values& b) {
  return a.size() == 0 || std::memcmp(&a[0], &b[0], a.size() * sizeof(double)) == 0;
}

}  // namespace

MatrixCopies::MatrixCopies(const Adapter& adapter, std::vector<Region> matrices, void* stream)
    : matrices_(std::move(matrices)),
      allocation_(allocation(adapter)),
      is_on_host_(std::ranges::all_of(matrices_,
                                      [&](const Region& matrix) {
                                        return matrix.data == nullptr ||
                                               adapter.access(stream).is_on_host(matrix.data);
                                      })),
      values_(read(adapter, stream)) {}

// Neko makes and frees a space's matrices together, so two stand for all. The sum is 0 for memory
// that the runtime has not allocated.
std::uint64_t MatrixCopies::allocation(const Adapter& adapter) const {
  const void* first = nullptr;
  const void* last = nullptr;
  for (const Region& matrix : matrices_) {
    if (first == nullptr) first = matrix.data;
    if (matrix.data != nullptr) last = matrix.data;
  }
  return adapter.device().allocation_id(first) + adapter.device().allocation_id(last);
}

std::vector<Values> MatrixCopies::read(const Adapter& adapter, void* stream) const {
  const ArrayAccess access = adapter.access(stream);
  std::vector<Values> all;
  all.reserve(matrices_.size());
  for (const Region& matrix : matrices_)
    all.push_back(matrix.data != nullptr ? access.read(matrix) : Values());
  return all;
}

MatrixCopies::State MatrixCopies::look(const Adapter& adapter, void* stream) {
  if (allocation(adapter) != allocation_) return State::replaced;
  // Only its values can tell that the host's memory has been given to another matrix.
  if (is_on_host_) {
    const auto is_same = [&](const Region& matrix, const Values& known) {
      return matrix.data == nullptr ||
             have_same_bits(values_of(matrix.data, matrix.values, adapter.precision()), known);
    };
    return std::ranges::equal(matrices_, values_, is_same) ? State::same : State::replaced;
  }
  const bool each_call_has_read = ++calls_ <= calls_that_all_read || allocation_ == 0;
  if (!each_call_has_read && calls_ % calls_between_reads != 0) return State::same;
  if (std::ranges::equal(read(adapter, stream), values_, have_same_bits)) return State::same;
  return each_call_has_read ? State::overwritten : State::overwritten_unnoticed;
}

void refuse_if_unnoticed(MatrixCopies::State state) {
  if (state != MatrixCopies::State::overwritten_unnoticed) return;
  fail(SEMTUNE_BAD_ARGUMENT,
       "a matrix has been overwritten, and up to {} calls have used its old values: give the new "
       "one memory of its own",
       calls_between_reads - 1);
}

Values transposed(const Values& matrix, std::size_t rows) {
  return matrix[std::gslice(0, {rows, matrix.size() / rows}, {1, rows})];
}

bool agree(const Values& a, const Values& b, Precision precision) {
  const NoTraps no_traps;
  const double tolerance = (precision == Precision::f64 ? 1e-11 : 1e-4) * std::abs(a).max();
  return std::ranges::all_of(Values(std::abs(a - b)),
                             [&](double miss) { return miss <= tolerance; });
}

}  // namespace semtune::neko
