#include "support/index_table.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace semtune::core {

// With small pages, the first touch of a large table would take longer than working it out.
IndexTable::IndexTable(std::int64_t size) : size_(size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  const std::size_t bytes = size_ * sizeof(std::int32_t);
  const std::align_val_t alignment{bytes >= huge_page ? huge_page : 16};
  values_ = {static_cast<std::int32_t*>(operator new(bytes, alignment)),
             [alignment](std::int32_t* values) { operator delete(values, alignment); }};
  if (bytes >= huge_page) madvise(values_.get(), bytes, MADV_HUGEPAGE);
}

IndexTable::IndexTable(const std::vector<std::int32_t>& values) : IndexTable(std::ssize(values)) {
  std::ranges::copy(values, begin());
}

}  // namespace semtune::core
