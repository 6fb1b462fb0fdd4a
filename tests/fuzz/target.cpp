// For libFuzzer. scripts/fuzz runs it.
#include <cstddef>
#include <cstdint>

#include "fuzz/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const auto& parser : semtune::test::parsers)
    parser.accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
