// Small kernels of a user's, for the tests of that kind.
#pragma once

#include <semtune/semtune_kernel.hpp>

#include "support/sandbox.hpp"

namespace semtune::test {

// out = 2 in, in which the knob `way` chooses a fault. `ways` lists those that are in the space.
inline Json twice_description(const std::vector<int>& ways) {
  Json json = core::parse_json(R"({
    "name": "twice", "sizes": ["n"], "knobs": {"way": [], "threads": [64]},
    "launches": [{"kernel": "twice", "block": ["threads"], "cover": ["n"]}],
    "arguments": [{"name": "out", "type": "f32", "count": "n", "access": "write"},
                  {"name": "in", "type": "f32", "count": "n", "access": "read"},
                  {"name": "n", "type": "int32", "value": "n"}]})");
  json["knobs"]["way"] = ways;
  json["code"] = R"(
    __global__ void twice(float* out, float* in, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (way == 3 && i == 0) out[n] = 0;
      if (way == 4 && i == 0) out[-1] = in[-1];
      if (i >= (way == 5 ? n / threads * threads : n)) return;
      out[i] = way == 2 && i == 77 ? 2.001F * in[i] + 0.001F : way == 9 ? 2.000001F * in[i] : 2 * in[i];
      if (way == 6 && i == 5) in[i] = 0;
      while (way == 8 && static_cast<volatile float*>(in)[i] < 2) {}
    #if way == 1
      this does not compile
    #elif way == 7 && defined(SEMTUNE_NVIDIA)
      __trap();
    #elif way == 7
      __builtin_trap();
    #endif
    })";
  return json;
}

inline std::string saved(const Sandbox& box, const Json& description) {
  write_file(box.path("kernel.json"), core::json_text(description));
  return box.path("kernel.json");
}

// Gives each candidate of an entry by its strategy.
inline std::map<std::string, Json> candidates_of(const Json& plan) {
  std::map<std::string, Json> candidates;
  const Json entry = entry_of(plan);
  for (const Json& candidate : entry["candidates"]) candidates[candidate["strategy"]] = candidate;
  return candidates;
}

inline std::string twice_with(int way) { return fmt::format("twice,way={},threads=64,exact", way); }

}  // namespace semtune::test
