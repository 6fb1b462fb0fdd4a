#pragma once

#include <cstdint>

namespace semtune::core {

using RangeFunction = void (*)(const void* context, std::int64_t begin, std::int64_t end);

void share_ranges(std::int64_t items, int threads, RangeFunction function, const void* context);

// Gives each OpenMP thread one range of the items, in the default floating-point mode.
template <class Work>
void share_among_threads(std::int64_t items, int threads, const Work& work) {
  const RangeFunction function = [](const void* context, std::int64_t begin, std::int64_t end) {
    (*static_cast<const Work*>(context))(begin, end);
  };
  share_ranges(items, threads, function, &work);
}

}  // namespace semtune::core
