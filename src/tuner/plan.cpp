#include "tuner/plan.hpp"

#include <algorithm>

#include "kinds/numbering/numbering.hpp"
#include "kinds/raw/problem.hpp"
#include "tuner/callers_mesh.hpp"

namespace semtune::core {
namespace {

Json describe_extents(std::span<const ArraySpec> arrays) {
  Json extents = Json::array();
  for (const ArraySpec& array : arrays) {
    const int factor = array.role == Role::workspace ? array.value_bytes() : 1;
    Json extent{{"values", array.extent.values * factor}, {"elements", array.extent.elements}};
    if (array.role == Role::workspace) extent["workspace"] = true;
    if (array.is_on_host()) extent["on_host"] = true;
    if (array.domain == Domain::listed_vector) extent["per_listed_vector"] = true;
    if (array.is_per_point() && array.nodes_1d > 0) extent["lx"] = array.nodes_1d;
    if (!array.is_one_run()) {
      extent["components"] = array.components();
      extent["layout"] = array.given_strides ? "strided" : name_of(array.layout);
    }
    extents.push_back(extent);
  }
  return extents;
}

Json describe(const Signature& signature, const Decision& decision, Origin origin, int compilations,
              double seconds) {
  const Entry& entry = decision.entry;
  const Key& key = entry.key;
  Json json{{"operator", key.op},
            {"precision", key.precision},
            {"lx", key.parameters.lx()},
            {"basis", key.parameters.name_of_table("basis")},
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
               {"input_extents", describe_extents(signature.callers_inputs())},
               {"bytes_per_element", signature.bytes_moved(1) - signature.bytes_moved(0)}});
  for (const auto& [name, value] : key.parameters.integers) json[name] = value;
  for (const auto& [name, table] : key.parameters.tables) json[name] = table.name;
  if (entry.search) json["evaluations"] = entry.candidates.size();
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

Json describe_raw(const RawProblem& problem) {
  const KernelDescription& kernel = *problem.kernel;
  Json json{{"reference", kernel.kind_of_reference()},
            {"sizes", Json::object()},
            {"arguments", kernel.callers_arguments_json()}};
  for (std::size_t n = 0; n < kernel.sizes.size(); ++n)
    json["sizes"][kernel.sizes[n]] = problem.sizes[n];
  return json;
}

// The limit keeps every array's size in bytes from overflowing.
std::int64_t most_elements(const Signature& signature) {
  std::int64_t largest = 1;
  for (const ArraySpec& array : signature.arrays)
    largest = std::max({largest, array.bytes_for(1), array.offset_of(1)});
  return (std::int64_t{1} << 60U) / largest;
}

}  // namespace

Json describe_arrays(const Signature& signature) {
  const auto types_of = [&](std::span<const ArraySpec> arrays) {
    Words types;
    for (const ArraySpec& array : arrays) {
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
    : device_(context.device),
      decision_(std::move(decision)),
      loaded_(context.load(request, decision_.binary, decision_.entry.schedule)),
      kernel_(dynamic_cast<Kernel*>(loaded_.get())) {
  const auto json_for = [&](const Signature& signature) {
    Json json =
        describe(signature, decision_, origin, context.builder.compiled() - start.compilations,
                 start.clock.seconds_spent());
    json["device_ordinal"] = device_->info().ordinal;
    return json;
  };
  if (const auto* raw = dynamic_cast<const RawProblem*>(&request.problem)) {
    raw_sizes_ = raw->sizes;
    Json json = json_for({});
    json.update(describe_raw(*raw));
    json_ = json_text(json);
    return;
  }
  // The kernel is loaded by now, since the mesh's arrays may leave no room for the loader.
  if (request.problem.numbering)
    mesh_count_ = bind_to_callers_mesh(*kernel_, request, context, decision_);
  kernel_->take_given_strides();
  most_elements_ = most_elements(kernel_->signature());
  if (request.problem.numbering) {
    most_elements_ = request.problem.numbering->elements();
    if (!kernel_->signature().lists_elements) mesh_elements_ = most_elements_;
  }
  Json json = json_for(kernel_->signature());
  if (request.problem.numbering) json["mesh_elements"] = most_elements_;
  if (mesh_elements_ > 0)
    json["bytes_per_element"] = kernel_->signature().bytes_moved(mesh_count_) / most_elements_;
  json_ = json_text(json);
  prepare_for_calls(context.log);
}

const Kernel& Plan::kernel() const {
  if (is_raw())
    fail(SEMTUNE_BAD_ARGUMENT, "{} is a kernel of your own, so its plan is run by semtune_launch",
         entry().key.op);
  return *kernel_;
}

const RawKernel& Plan::raw_kernel() const {
  if (!is_raw())
    fail(SEMTUNE_BAD_ARGUMENT, "{} is an operator, so its plan is run by semtune_apply",
         entry().key.op);
  return dynamic_cast<const RawKernel&>(*loaded_);
}

std::size_t Plan::workspace_bytes() const {
  if (is_raw()) return 0;
  const std::span<const ArraySpec> outputs = kernel_->signature().outputs();
  const auto workspace = std::ranges::find(outputs, Role::workspace, &ArraySpec::role);
  return workspace != outputs.end() ? workspace->bytes_for(0) : 0;
}

void Plan::prepare_for_calls(const Log& log) {
  const Signature& signature = kernel_->signature();
  if (workspace_bytes() > 0) workspaces_ = make_workspaces(*device_, workspace_bytes());
  if (signature.sums_to_nodes())
    unsummed_ = make_large_workspaces(*device_, 1 + signature.unsummed_bytes(mesh_count_));
  if (!signature.reports_faults || !device_->info().target.is_gpu()) return;
  fault_flag_ = std::make_unique<FaultFlag>(*device_, entry().key.op, log);
  checks_.fault = fault_flag_->word();
  if (!signature.lists_elements) return;
  // Elements that are this far apart share a place, and may then hide each other's repeats.
  constexpr std::int64_t most_places = 1 << 22;
  checks_.list_place_count =
      static_cast<std::uint32_t>(std::clamp<std::int64_t>(most_elements_, 1, most_places));
  list_places_ = allocate_on(*device_, checks_.list_place_count * sizeof(std::uint32_t));
  checks_.list_places = reinterpret_cast<std::uint32_t*>(list_places_.get());
}

void Plan::launch(Call& call, std::int64_t count, void* stream, const DeviceChecks& checks) const {
  const std::span<void*> arrays = call.arrays();
  if (!workspaces_ && !unsummed_) return kernel_->launch(count, arrays, stream, checks);
  const std::span<const ArraySpec> outputs = kernel_->signature().outputs();
  // Does the work with memory from which the outputs that pass the test are made, if there are any.
  const auto with_memory = [&](Workspaces* lender, const auto& test, const auto& work) {
    if (lender == nullptr) return work(nullptr);
    std::array<void*, max_arrays> results{};
    std::size_t found = 0;
    for (std::size_t n = 0; n < outputs.size(); ++n) {
      if (test(outputs[n])) results[found++] = arrays[n];
    }
    lender->lend(stream, std::span(results).first(found), std::cref(work));
  };
  with_memory(workspaces_.get(), std::mem_fn(&ArraySpec::is_reduced), [&](void* workspace) {
    if (workspace != nullptr) arrays[outputs.size() - 1] = workspace;
    with_memory(unsummed_.get(), kernel::is_summed_to_nodes<ArraySpec>, [&](void* unsummed) {
      kernel_->launch(count, arrays, stream, checks, {.unsummed = static_cast<char*>(unsummed)});
    });
  });
}

void Plan::apply(std::int64_t elements, const GivenArrays& outputs, const GivenArrays& inputs,
                 void* stream) const {
  const Signature& signature = kernel().signature();
  if (fault_flag_) fault_flag_->throw_if_raised();
  if (mesh_elements_ && elements != *mesh_elements_) {
    fail(SEMTUNE_BAD_ARGUMENT, "the element count is {}, but the plan's numbering has {}", elements,
         *mesh_elements_);
  }
  if (elements < 0 || elements > most_elements_) {
    fail(SEMTUNE_BAD_ARGUMENT, "the element count is {}, but must be from 0 to {}", elements,
         most_elements_);
  }
  Call call(signature, entry().key.op, elements, outputs, inputs);
  if (elements == 0 && !workspaces_ && !unsummed_) return;
  call.check_arrays();

  DeviceChecks checks = checks_;
  if (signature.lists_elements)
    checks.listable_elements = call.listable_elements(*device_, most_elements_);
  std::uint64_t report = 0;
  if (!device_->info().target.is_gpu()) {
    if (signature.lists_elements) call.check_listed_elements(checks.listable_elements);
    call.check_listed_vectors();
    checks.fault = &report;
  }
  launch(call, mesh_elements_ ? mesh_count_ : elements, stream, checks);
  if (report != 0) throw Error(SEMTUNE_BAD_ARGUMENT, describe_report(report));
}

}  // namespace semtune::core
