// Each candidate's arrays are read whole, so the cores share that work.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace semtune::core {

// Cuts so many bytes into pieces, which are the same on every machine, and works on them in
// parallel. No piece cuts a number in two.
class Pieces {
 public:
  explicit Pieces(std::size_t bytes) : bytes_(bytes) {}

  [[nodiscard]] std::size_t count() const { return (bytes_ + piece_bytes - 1) / piece_bytes; }
  void run(const std::function<void(std::size_t piece, std::size_t start, std::size_t bytes)>& work)
      const;

 private:
  static constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  std::size_t bytes_;
};

bool have_same_bytes(std::string_view one, std::string_view other);
std::string hash_of_pieces(std::string_view bytes);

}  // namespace semtune::core
