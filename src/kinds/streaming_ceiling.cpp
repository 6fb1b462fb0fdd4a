#include "kinds/streaming_ceiling.hpp"

#include "kinds/source.hpp"

namespace semtune::core {
namespace {

// Describes one way to run the streaming kernel.
struct StreamingVariant {
  int threads = 1;
  int bytes = 0;  // per thread
  int prefetch = 0;
  int evict = 0;
  int once = 0;
  bool is_likely = false;
};

std::vector<StreamingVariant> variants_for(const Target& target) {
  if (!target.is_gpu()) return {{.bytes = 64, .prefetch = 1, .is_likely = true}, {.bytes = 64}};
  std::vector<StreamingVariant> variants{{.threads = 256, .bytes = 16, .is_likely = true},
                                         {.threads = 256, .bytes = 8},
                                         {.threads = 1024, .bytes = 16}};
  // The candidates race these hints on AMD, so a ceiling without them could flatter.
  if (target.backend == Backend::hip) {
    variants.push_back({.threads = 256, .bytes = 16, .evict = 1, .is_likely = true});
    variants.push_back({.threads = 256, .bytes = 16, .evict = 1, .once = 1, .is_likely = true});
  }
  return variants;
}

// The ceiling passes through an array's memory in order, whatever lies where.
ArraySpec as_one_run(const ArraySpec& array) {
  return {.name = array.name,
          .role = array.role,
          .type = array.type,
          .domain = array.domain == Domain::mesh_node ? Domain::point : array.domain,
          .terms = array.terms,
          .owner = array.is_struct() ? Owner::caller : array.owner,
          .values = array.values,
          .extent = array.extent};
}

}  // namespace

std::vector<Ceiling> streaming_ceilings(const Problem& problem, const Target& target) {
  const auto bytes_per_element = [](const ArraySpec& array) {
    return array.extent.elements == 1 && array.type != ValueType::int32
               ? array.extent.values * array.components() * array.value_bytes()
               : 0;
  };
  const std::int64_t largest =
      bytes_per_element(std::ranges::max(problem.signature.arrays, {}, bytes_per_element));
  // The ceiling moves reals, whatever the arrays hold, and counts those of the largest.
  const double reals_per_element = static_cast<double>(largest) / problem.real_bytes();
  Signature in_reals = problem.signature;
  Words shares;
  for (ArraySpec& array : in_reals.arrays) {
    const std::int64_t bytes = bytes_per_element(array);
    array = as_one_run(array);
    if (array.role != Role::workspace) shares.push_back(std::to_string(bytes));
    if (bytes > 0) array.extent = bytes == largest ? Extent{} : Extent::fixed(array.extent.values);
    if (array.type != ValueType::int32) array.type = real_type(problem.precision);
    // The ceiling streams through the reals, and reads no index.
    array.indexed = array.type == ValueType::int32;
  }

  const int points_per_result = problem.signature.arrays.front().extent.elements;
  const std::string macros =
      macro("LARGEST", largest) + macro("SHARES", join(shares)) +
      macro("HAS_LIST", problem.signature.list ? 1 : 0) +
      macro("POINTS_PER_RESULT", points_per_result > 1 ? points_per_result : 0);
  std::vector<Ceiling> ceilings;
  for (const auto& [threads, bytes, prefetch, evict, once, is_likely] : variants_for(target)) {
    const SourceParts parts{
        .file = "common/ceiling.h",
        .name = Ceiling::kernel_name,
        .macros = macros,
        .knobs = {{"bytes", bytes}, {"prefetch", prefetch}, {"evict", evict}, {"once", once}},
        .schedule = {.threads = threads,
                     .launches = {{.elements = threads * bytes / problem.real_bytes()}}},
        .signature = &in_reals};
    ceilings.push_back({.candidate = {.strategy = {"ceiling", parts.knobs},
                                      .schedule = parts.schedule,
                                      .source = assemble_source(problem, target, parts)},
                        .signature = in_reals,
                        .count_per_element = reals_per_element,
                        .is_likely = is_likely});
  }
  return ceilings;
}

}  // namespace semtune::core
