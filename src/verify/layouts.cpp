#include "verify/layouts.hpp"

#include <cstring>

namespace semtune::core {
namespace {

// Calls body(in_array, in_test_data) with the offsets of each value, in bytes.
template <class Body>
void for_each_offset(const ArraySpec& array, std::int64_t count, const Body& body) {
  const Strides strides = array.strides_for(count);
  const std::int64_t bytes = array.value_bytes();
  std::int64_t next = 0;
  for (std::int64_t element = 0; element < count / array.places; ++element) {
    for (int place = 0; place < array.places; ++place) {
      const std::int64_t first = element * strides.element + place * strides.point;
      for (int c = 0; c < array.components(); ++c)
        body((first + c * strides.component) * bytes, next++ * bytes);
    }
  }
}

}  // namespace

bool is_poison(std::string_view bytes) {
  return bytes.find_first_not_of(static_cast<char>(poison)) == std::string_view::npos;
}

std::string laid_out(const ArraySpec& array, std::string_view interleaved, std::int64_t count) {
  ArraySpec part = array;
  part.extent = Extent::fixed(count);
  if (part.has_components_apart()) part.strides.component = 0;
  std::string bytes(part.bytes_for(1), static_cast<char>(poison));
  for_each_offset(part, count, [&](std::int64_t to, std::int64_t from) {
    std::memcpy(&bytes[to], &interleaved[from], array.value_bytes());
  });
  return bytes;
}

std::optional<std::string> interleaved(const ArraySpec& array, std::string bytes,
                                       std::int64_t count) {
  if (array.is_one_run() || array.layout == Layout::interleaved) return bytes;
  std::string values(count * array.components() * array.value_bytes(), '\0');
  for_each_offset(array, count, [&](std::int64_t from, std::int64_t to) {
    std::memcpy(&values[to], &bytes[from], array.value_bytes());
    std::memset(&bytes[from], poison, array.value_bytes());
  });
  return is_poison(bytes) ? std::optional(std::move(values)) : std::nullopt;
}

}  // namespace semtune::core
