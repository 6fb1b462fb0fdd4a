#include "kinds/raw/long_arrays.hpp"

#include <atomic>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace semtune::core {

void Pieces::run(const std::function<void(std::size_t, std::size_t, std::size_t)>& work) const {
  Ranges(static_cast<std::int64_t>(count()), static_cast<std::int64_t>(bytes_ / 32))
      .run([&](std::size_t /*range*/, std::size_t first, std::size_t end) {
        for (std::size_t n = first; n < end; ++n)
          work(n, n * piece_bytes, std::min(piece_bytes, bytes_ - n * piece_bytes));
      });
}

bool have_same_bytes(std::string_view one, std::string_view other) {
  if (one.size() != other.size()) return false;
  std::atomic<bool> are_same = true;
  Pieces(one.size()).run([&](std::size_t /*piece*/, std::size_t start, std::size_t bytes) {
    if (are_same && one.substr(start, bytes) != other.substr(start, bytes)) are_same = false;
  });
  return are_same;
}

std::string hash_of_pieces(std::string_view bytes) {
  const Pieces pieces(bytes.size());
  Words hashes(pieces.count());
  pieces.run([&](std::size_t piece, std::size_t start, std::size_t length) {
    hashes[piece] = hash_of(bytes.substr(start, length));
  });
  return hash_of(join(hashes));
}

}  // namespace semtune::core
