#include "kinds/arrangement.hpp"

#include <algorithm>

#include "support/random.hpp"

namespace semtune::core {

Arrangement::Arrangement(std::int64_t distinct_elements, int elements_per_run,
                         std::int64_t elements)
    : elements_(elements), run_(elements_per_run) {
  for (std::int32_t start = 0; start < std::min(distinct_elements, elements); start += run_) {
    original_starts_.push_back(start);
  }
  const auto add_copy = [&](std::int64_t to, std::int64_t from, std::int64_t count) {
    count = std::min(count, elements - to);
    if (count <= 0) return;
    copies_.push_back({to, from, count});
    for (std::int64_t done = 0; done < count; done += run_) {
      original_starts_.push_back(original_starts_[(from + done) / run_]);
    }
  };
  Random random(1);
  for (std::int64_t filled = distinct_elements; filled < elements; filled *= 2) {
    const std::int64_t runs = filled / run_;
    const std::int64_t shift =
        run_ * static_cast<std::int64_t>(random.between(1, static_cast<double>(runs)));
    add_copy(filled, shift, filled - shift);
    add_copy(2 * filled - shift, 0, shift);
  }
}

}  // namespace semtune::core
