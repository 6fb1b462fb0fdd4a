#include "tuner/plan.hpp"

#include <algorithm>

namespace semtune::core {
namespace {

Json describe(const Job& job, const Decision& decision, Origin origin) {
  const Entry& entry = decision.entry;
  const Key& key = entry.key;
  Json json{{"operator", key.op},
            {"precision", key.precision},
            {"lx", key.lx},
            {"basis", key.basis},
            {"backend", key.backend},
            {"arch", key.arch},
            {"wave_size", key.wave_size},
            {"device", key.device},
            {"strategy", entry.strategy},
            {"source", name_of(origin)},
            {"compiled", job.call_compilations()},
            {"entry", decision.file.empty() ? Json() : Json(decision.file.string())},
            {"call_ms", 1000 * job.call_seconds()}};
  if (entry.provisional) json["provisional"] = true;
  json.update(describe_arrays(job.problem.op,
                              job.problem.precision == Precision::f64 ? "double" : "float"));
  if (key.cluster > 0) json["cluster"] = key.cluster;
  if (const auto& timing = entry.timing) {
    json.update({{"size_class", key.size_class},
                 {"effort", name_of(timing->effort)},
                 {"elements", timing->elements},
                 {"time_us", timing->time_us},
                 {"ceiling_us", timing->ceiling_us},
                 {"noise", timing->noise},
                 {"timing_ms", timing->spent_ms}});
  }
  return json;
}

// So that no array's size in bytes overflows.
std::int64_t most_elements(const std::vector<Footprint>& footprints) {
  return (std::int64_t{1} << 60U) / std::ranges::max(footprints, {}, &Footprint::bytes).bytes;
}

}  // namespace

Json describe_arrays(const Operator& op, const std::string& real) {
  const auto types_of = [&](const std::vector<Array>& arrays) {
    Words types;
    for (const Array& array : arrays) {
      const char* otherwise = array.content == Content::sum ? "double" : "byte";
      types.emplace_back(array.content == Content::reals ? real : otherwise);
    }
    return types;
  };
  return {{"outputs", names_of(op.outputs)},
          {"output_types", types_of(op.outputs)},
          {"inputs", names_of(op.inputs)},
          {"input_types", types_of(op.inputs)}};
}

Plan::Plan(const Job& job, Decision decision, Origin origin)
    : device_(job.device),
      op_(job.problem.op),
      arrays_(op_.arrays()),
      decision_(std::move(decision)),
      kernel_(job.load(decision_.binary, decision_.entry.launch)),
      most_elements_(most_elements(kernel_.footprints())),
      json_(json_text(describe(job, decision_, origin))) {}

std::size_t Plan::workspace_bytes() const {
  return op_.kind == Kind::reduce ? kernel_.footprints()[1].bytes : 0;
}

void Plan::check_arrays(std::int64_t elements, std::span<void* const> arrays) const {
  std::array<std::uintptr_t, max_arrays> begin{};
  std::array<std::uintptr_t, max_arrays> end{};
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    const Footprint& footprint = kernel_.footprints()[n];
    begin[n] = reinterpret_cast<std::uintptr_t>(arrays[n]);
    end[n] = begin[n] + footprint.size(elements);
    if (begin[n] == end[n]) continue;
    if (arrays[n] == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "the array {} is null", arrays_[n].name);
    if ((begin[n] & (footprint.value_bytes - 1U)) != 0) {
      fail(SEMTUNE_BAD_ARGUMENT, "the array {} is not aligned to {} bytes", arrays_[n].name,
           footprint.value_bytes);
    }
    for (std::size_t output = 0; output < std::min(n, op_.outputs.size()); ++output) {
      if (begin[n] < end[output] && begin[output] < end[n]) {
        fail(SEMTUNE_BAD_ARGUMENT, "over {} elements, the output {} overlaps {}", elements,
             arrays_[output].name, arrays_[n].name);
      }
    }
  }
}

void Plan::apply(std::int64_t elements, void* const* outputs, int n_outputs,
                 const void* const* inputs, int n_inputs, void* stream) const {
  if (elements < 0 || elements > most_elements_) {
    fail(SEMTUNE_BAD_ARGUMENT, "the element count is {}, but must be from 0 to {}", elements,
         most_elements_);
  }
  const auto check_count = [&](const std::vector<Array>& wanted, int given, const char* role) {
    if (std::ssize(wanted) != given) {
      fail(SEMTUNE_BAD_ARGUMENT, "the number of {} is {}, but {} takes {}: {}", role, given,
           op_.name, wanted.size(), join(names_of(wanted)));
    }
  };
  check_count(op_.outputs, n_outputs, "outputs");
  check_count(op_.inputs, n_inputs, "inputs");
  if (elements == 0 && op_.kind != Kind::reduce) return;
  if (outputs == nullptr || inputs == nullptr) {
    fail(SEMTUNE_BAD_ARGUMENT, "the list of {} is null", outputs == nullptr ? "outputs" : "inputs");
  }

  std::array<void*, max_arrays> storage{};
  std::copy_n(outputs, n_outputs, storage.begin());
  for (int n = 0; n < n_inputs; ++n) storage[n_outputs + n] = const_cast<void*>(inputs[n]);
  const std::span arrays = std::span(storage).first(arrays_.size());
  check_arrays(elements, arrays);
  kernel_.launch(elements, arrays, stream);
}

}  // namespace semtune::core
