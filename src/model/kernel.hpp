// A kernel on its way from strategy to binary.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace semtune::core {

struct Strategy {
  std::string family;
  std::map<std::string, int> knobs;

  [[nodiscard]] int operator[](const std::string& knob) const { return knobs.at(knob); }
  bool operator==(const Strategy&) const = default;
};

// How an array grows with the element count: by `bytes` for every `elements`, or, if that is 0,
// not at all.
struct Footprint {
  std::int64_t bytes = 0;
  int elements = 1;
  int value_bytes = 0;

  [[nodiscard]] std::int64_t size(std::int64_t count) const {
    return elements == 0 ? bytes : (count + elements - 1) / elements * bytes;
  }
  [[nodiscard]] std::int64_t offset(std::int64_t element) const {
    return elements == 0 ? 0 : size(element);
  }
};

constexpr int fixed_reduction_blocks = 1024;
constexpr int max_reduction_blocks = 8192;

struct LaunchShape {
  int threads = 1;
  int elements_per_block = 1;
  int shared_bytes = 0;
  // For reductions only, whose blocks share all the values out.
  int launches = 0;
  int blocks_per_unit = 0;  // 0 for fixed_reduction_blocks, whatever the device
  // Set where blocks cut across elements, and elements_per_block means nothing.
  std::optional<int> threads_per_element;

  bool operator==(const LaunchShape&) const = default;
};

// One self-contained translation unit that defines `semtune_kernel`.
using Source = std::string;

struct Resources {
  int registers = 0;
  int scratch_bytes = 0;
};

struct Binary {
  std::string code;
  std::string source_hash;
  std::string compiler;
  Resources resources;
};

}  // namespace semtune::core
