#include "kinds/streaming_ceiling.hpp"

#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// Describes one way to run the streaming kernel.
struct StreamingVariant {
  int threads = 1;
  int bytes = 0;  // per thread
  int prefetch = 0;
};

std::vector<StreamingVariant> variants_for(const Target& target) {
  if (!target.is_gpu()) return {{.bytes = 64, .prefetch = 1}, {.bytes = 64}};
  return {
      {.threads = 256, .bytes = 16}, {.threads = 256, .bytes = 8}, {.threads = 1024, .bytes = 16}};
}

}  // namespace

std::vector<Ceiling> streaming_ceilings(const Problem& problem, const Target& target) {
  const int points = problem.workload.points_per_element;
  const auto is_per_point = [&](const Array& array) {
    return array.extent == Extent{.values = points, .elements = 1};
  };
  // The ceiling moves reals, whatever the arrays hold, and counts in them.
  Signature in_reals = problem.signature;
  double reals_per_element = points;
  for (Array& array : in_reals.arrays) {
    if (is_per_point(array)) {
      reals_per_element = 1.0 * points * array.value_bytes() / problem.real_bytes();
      array.extent = {};
    } else if (array.extent.elements == 1) {
      array.extent = Extent::fixed(array.extent.values);
    }
    array.type = real_type(problem.precision);
  }

  const std::span<const Array> outputs = problem.signature.outputs();
  const int points_per_result = outputs.front().extent.elements;
  const std::string macros =
      macro("POINT_INPUTS", mask_of(problem.signature.callers_inputs(), is_per_point)) +
      macro("POINT_OUTPUTS", mask_of(outputs, is_per_point)) +
      macro("HAS_LIST", problem.signature.list ? 1 : 0) +
      macro("POINTS_PER_RESULT", points_per_result > 1 ? points_per_result : 0);
  std::vector<Ceiling> ceilings;
  for (const auto& [threads, bytes, prefetch] : variants_for(target)) {
    const SourceParts parts{
        .file = "common/ceiling.h",
        .macros = macros,
        .knobs = {{"bytes", bytes}, {"prefetch", prefetch}},
        .knobs_left_off = {"address", "evict", "occupancy", "pace", "wide"},
        .schedule = {.threads = threads,
                     .launches = {{.elements = threads * bytes / problem.real_bytes()}}}};
    ceilings.push_back({.candidate = {.strategy = {"ceiling", parts.knobs},
                                      .schedule = parts.schedule,
                                      .source = assemble_source(problem, target, parts)},
                        .signature = in_reals,
                        .count_per_element = reals_per_element});
  }
  return ceilings;
}

}  // namespace semtune::core
