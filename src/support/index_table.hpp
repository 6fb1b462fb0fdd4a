#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace semtune::core {

// Holds 32-bit indices, which may be many millions. Copies share them.
class IndexTable {
 public:
  IndexTable() = default;
  // The values are not set, so that the threads which fill the table also fetch its pages.
  explicit IndexTable(std::int64_t size);
  IndexTable(const std::vector<std::int32_t>& values);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::int32_t* begin() const { return values_.get(); }
  [[nodiscard]] std::int32_t* end() const { return values_.get() + size_; }
  std::int32_t& operator[](std::size_t n) const { return values_.get()[n]; }

  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(begin()), size_ * sizeof(std::int32_t)};
  }

 private:
  std::shared_ptr<std::int32_t> values_;
  std::size_t size_ = 0;
};

}  // namespace semtune::core
