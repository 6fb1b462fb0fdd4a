#include "tuner/plan.hpp"

#include <algorithm>

#include "cache/entry_json.hpp"
#include "tuner/callers_mesh.hpp"

namespace semtune::core {
namespace {

Json describe_extents(std::span<const Array> arrays) {
  Json extents = Json::array();
  for (const Array& array : arrays) {
    const int factor = array.access == Access::workspace ? array.value_bytes() : 1;
    Json extent{{"values", array.extent.values * factor}, {"elements", array.extent.elements}};
    if (array.access == Access::workspace) extent["workspace"] = true;
    if (array.on_host) extent["on_host"] = true;
    if (array.per_listed_vector) extent["per_listed_vector"] = true;
    extents.push_back(extent);
  }
  return extents;
}

Json describe(const Signature& signature, const Decision& decision, Origin origin, int compilations,
              double seconds) {
  const Entry& entry = decision.entry;
  const Key& key = entry.key;
  const Json flat = flat_key_json(key);
  Json json{{"operator", key.op},
            {"precision", key.precision},
            {"lx", flat["lx"]},
            {"basis", flat["basis"]},
            {"backend", key.backend},
            {"arch", key.arch},
            {"wave_size", key.wave_size},
            {"device", key.device},
            {"strategy", entry.strategy},
            {"source", name_of(origin)},
            {"compiled", compilations},
            {"entry", decision.file.empty() ? Json() : Json(decision.file.string())},
            {"call_ms", 1000 * seconds}};
  if (entry.provisional) json["provisional"] = true;
  json.update(describe_arrays(signature));
  json.update({{"output_extents", describe_extents(signature.outputs())},
               {"input_extents", describe_extents(signature.callers_inputs())}});
  for (const auto& [name, value] : key.parameters.integers) json[name] = value;
  for (const auto& [name, table] : key.parameters.tables) json[name] = table.name;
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

// The limit keeps every array's size in bytes from overflowing.
std::int64_t most_elements(const Signature& signature) {
  std::int64_t largest = 1;
  for (const Array& array : signature.arrays) largest = std::max(largest, array.bytes_for(1));
  return (std::int64_t{1} << 60U) / largest;
}

}  // namespace

Json describe_arrays(const Signature& signature) {
  const auto types_of = [&](std::span<const Array> arrays) {
    Words types;
    for (const Array& array : arrays) {
      types.push_back(name_of(type_for_caller(array)));
    }
    return types;
  };
  return {{"outputs", names_of(signature.outputs())},
          {"output_types", types_of(signature.outputs())},
          {"inputs", names_of(signature.callers_inputs())},
          {"input_types", types_of(signature.callers_inputs())}};
}

Plan::Plan(const Request& request, Context& context, Decision decision, Origin origin,
           const CallStart& start)
    : Plan(request, context, std::move(decision),
           request.problem.callers_mesh ? request.problem.callers_mesh->make_test_data().get()
                                        : nullptr) {
  Json json =
      describe(kernel_.signature(), decision_, origin,
               context.builder.compiled() - start.compilations, start.clock.seconds_spent());
  json["device_ordinal"] = device_->info().ordinal;
  if (request.problem.callers_mesh) json["mesh_elements"] = request.problem.callers_mesh->elements;
  json_ = json_text(json);
}

Plan::Plan(const Request& request, Context& context, Decision decision,
           const TestData* on_callers_mesh)
    : device_(context.device),
      decision_(std::move(decision)),
      kernel_(on_callers_mesh != nullptr
                  ? load_on_callers_mesh(request, context, decision_, *on_callers_mesh)
                  : context.load(request, decision_.binary, decision_.entry.schedule)),
      outputs_(kernel_.signature().outputs().size()),
      inputs_(kernel_.signature().callers_inputs().size()),
      most_elements_(most_elements(kernel_.signature())) {
  const std::optional<CallersMesh>& mesh = request.problem.callers_mesh;
  if (!mesh || on_callers_mesh == nullptr) return;
  most_elements_ = mesh->elements;
  mesh_count_ = on_callers_mesh->binding()->count;
  if (!mesh->takes_list) mesh_elements_ = mesh->elements;
}

std::size_t Plan::workspace_bytes() const {
  const std::span<const Array> outputs = kernel_.signature().outputs();
  const auto workspace = std::ranges::find(outputs, Access::workspace, &Array::access);
  return workspace != outputs.end() ? workspace->bytes_for(0) : 0;
}

int Plan::list_length(std::span<void* const> arrays) const {
  const std::optional<VectorList>& list = kernel_.signature().list;
  if (!list) return 0;
  const std::string& name = kernel_.signature().arrays[list->length].name;
  if (arrays[list->length] == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "the array {} is null", name);
  double length = 0;
  std::memcpy(&length, arrays[list->length], sizeof(length));
  for (int whole = 0; whole <= max_listed_vectors; ++whole) {
    if (length == whole) return whole;
  }
  fail(SEMTUNE_BAD_ARGUMENT,
       "{} is {}, but must be a double that holds a whole number from 0 to {}", name, length,
       max_listed_vectors);
}

void Plan::check_arrays(std::int64_t elements, std::span<void* const> arrays) const {
  const int listed = list_length(arrays);
  const std::vector<Array>& declared = kernel_.signature().arrays;
  std::array<std::uintptr_t, max_arrays> begin{};
  std::array<std::uintptr_t, max_arrays> end{};
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    const Array& array = declared[n];
    begin[n] = reinterpret_cast<std::uintptr_t>(arrays[n]);
    end[n] = begin[n] + array.bytes_for(elements) * (array.per_listed_vector ? listed : 1);
    if (begin[n] == end[n]) continue;
    if (arrays[n] == nullptr) fail(SEMTUNE_BAD_ARGUMENT, "the array {} is null", array.name);
    if ((begin[n] & (array.value_bytes() - 1U)) != 0) {
      fail(SEMTUNE_BAD_ARGUMENT, "the array {} is not aligned to {} bytes", array.name,
           array.value_bytes());
    }
    if (array.on_host) continue;
    for (std::size_t output = 0; output < std::min(n, outputs_); ++output) {
      if (begin[n] < end[output] && begin[output] < end[n]) {
        fail(SEMTUNE_BAD_ARGUMENT, "over {} elements, the output {} overlaps {}", elements,
             declared[output].name, array.name);
      }
    }
  }
}

void Plan::apply(std::int64_t elements, void* const* outputs, int n_outputs,
                 const void* const* inputs, int n_inputs, void* stream) const {
  if (mesh_elements_ && elements != *mesh_elements_) {
    fail(SEMTUNE_BAD_ARGUMENT, "the element count is {}, but the plan's numbering has {}", elements,
         *mesh_elements_);
  }
  if (elements < 0 || elements > most_elements_) {
    fail(SEMTUNE_BAD_ARGUMENT, "the element count is {}, but must be from 0 to {}", elements,
         most_elements_);
  }
  const auto check_count = [&](std::span<const Array> wanted, int given, const char* role) {
    if (std::ssize(wanted) != given) {
      fail(SEMTUNE_BAD_ARGUMENT, "the number of {} is {}, but {} takes {}: {}", role, given,
           entry().key.op, wanted.size(), join(names_of(wanted)));
    }
  };
  const std::span<const Array> declared = kernel_.signature().arrays;
  check_count(declared.first(outputs_), n_outputs, "outputs");
  check_count(declared.subspan(outputs_, inputs_), n_inputs, "inputs");
  if (elements == 0 && !kernel_.signature().has(Access::reduced)) return;
  if (outputs == nullptr || (inputs == nullptr && n_inputs > 0)) {
    fail(SEMTUNE_BAD_ARGUMENT, "the list of {} is null", outputs == nullptr ? "outputs" : "inputs");
  }

  std::array<void*, max_arrays> storage{};
  std::copy_n(outputs, n_outputs, storage.begin());
  for (int n = 0; n < n_inputs; ++n) storage[n_outputs + n] = const_cast<void*>(inputs[n]);
  const std::span arrays = std::span(storage).first(outputs_ + inputs_);
  check_arrays(elements, arrays);
  kernel_.launch(mesh_elements_ ? mesh_count_ : elements, arrays, stream);
}

}  // namespace semtune::core
