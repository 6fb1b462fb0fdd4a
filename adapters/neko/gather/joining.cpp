#include "neko/gather/joining.hpp"

#include <algorithm>

#include "neko/gather/tables.hpp"
#include "neko/precision.hpp"

namespace semtune::neko {
namespace {

// It is the array that this thread's latest gather has already scattered to.
thread_local const void* already_scattered = nullptr;

void run_nekos_gather(const Joiner& at, const Gathering& g, void* array, Combining how) {
  using Gather = void(void*, const int*, const int*, const void*, void*, const int*, const void*,
                      const int*, const void*, const void*, const int*, void*);
  static auto* const gather = nekos_function<Gather>(prefixed(at.backend, "gather_kernel"));
  const int op = static_cast<int>(how);
  gather(g.buffer, &g.listed, &g.first_face_point, g.nodes, array, &g.array_points, g.points,
         &g.groups, g.lengths, g.offsets, &op, at.stream);
}

void run_nekos_scatter(const Joiner& at, const Gathering& g, void* array) {
  using Scatter = void(void*, const int*, const void*, void*, const int*, const void*, const int*,
                       const void*, const void*, void*);
  static auto* const scatter = nekos_function<Scatter>(prefixed(at.backend, "scatter_kernel"));
  scatter(g.buffer, &g.listed, g.nodes, array, &g.array_points, g.points, &g.groups, g.lengths,
          g.offsets, at.stream);
}

// Gather-scatter is the first entry that Neko calls, and has no matrix to show the precision. So
// Neko's own kernel scatters one value, and this counts the bytes that it has written.
std::size_t nekos_real_bytes(const Joiner& at) {
  struct Probe {
    std::array<unsigned char, sizeof(double)> from, to;
    int index;
  } probe{.index = 1};
  probe.from.fill(1);
  const ArrayAccess access = at.adapter.access(at.stream);
  const std::shared_ptr<void> memory = at.adapter.device().allocate(sizeof(Probe));
  auto* on_device = static_cast<Probe*>(memory.get());
  access.write_bytes(on_device, &probe, sizeof(Probe));
  const Gathering one{.buffer = &on_device->from,
                      .nodes = &on_device->index,
                      .points = &on_device->index,
                      .listed = 1,
                      .array_points = 1};
  run_nekos_scatter(at, one, &on_device->to);
  access.read_bytes(&probe, on_device, sizeof(Probe));
  return std::ranges::count(probe.to, 1);
}

// Holds the plans for one set of tables, or the reason why there are none.
struct Joining {
  std::uint64_t allocation = 0;
  std::optional<GatheredMesh> mesh;
  std::string_view refusal;
  PlanTable<const Operation*> plans;
};

void read_tables(const Joiner& at, const Gathering& given, Joining& joining) {
  joining.refusal = "its tables are not in the device's memory";
  if (joining.allocation == 0) return;
  static const std::size_t bytes = nekos_real_bytes(at);
  if (bytes == real_bytes(other_precision(at.adapter.precision())))
    require_precision(at.adapter, bytes);
  const auto read = [&](const void* table, int length) {
    std::vector<int> values(length);
    at.adapter.access(at.stream).read_bytes(values.data(), table, values.size() * sizeof(int));
    return values;
  };
  joining.refusal = "its tables are not those of a mesh of hexahedra";
  joining.mesh = mesh_of({.points = read(given.points, given.listed),
                          .nodes = read(given.nodes, given.listed),
                          .lengths = read(given.lengths, given.groups),
                          .offsets = read(given.offsets, given.groups),
                          .first_face_point = given.first_face_point},
                         given.array_points);
}

Joining& joining_for(const Joiner& at, const Gathering& given) {
  static auto& mutex = never_destroyed<std::mutex>();
  static auto& known =
      never_destroyed<std::map<std::pair<const void*, int>, std::unique_ptr<Joining>>>();
  const std::scoped_lock lock(mutex);
  const std::uint64_t allocation = at.adapter.device().allocation_id(given.points);
  std::unique_ptr<Joining>& joining = known[{given.points, given.array_points}];
  if (!joining || joining->allocation != allocation) {
    joining = std::make_unique<Joining>();
    joining->allocation = allocation;
    read_tables(at, given, *joining);
  }
  return *joining;
}

// Describes one use of a set of tables. The operation is null for products.
struct Pass {
  std::string_view entry;
  const Operation* op;
  Outputs outputs;
  Inputs inputs;
  std::function<void()> nekos_own;
};

Touched arrays_of(const Pass& pass, const Gathering& given, const GatheredMesh& mesh) {
  const auto region_of = [&](const void* array) {
    return Region{array, array == given.buffer ? std::ssize(mesh.shared_ids) : given.array_points};
  };
  Touched touched;
  for (const void* array : pass.outputs) touched.outputs.push_back(region_of(array));
  if (pass.inputs.empty()) touched.fields = touched.outputs;
  for (const void* array : pass.inputs) touched.fields.push_back(region_of(array));
  return touched;
}

void take_pass(const Joiner& at, const Gathering& given, const Pass& pass) {
  if (given.listed == 0) return;
  if (neko_runs_alone()) return pass.nekos_own();
  const Call call{.work = {pass.entry}, .nekos_own = std::ref(pass.nekos_own)};
  if (pass.op == nullptr) return leave_to_neko(at.adapter, call, "it is a product");
  Joining& joining = joining_for(at, given);
  if (!joining.mesh) return leave_to_neko(at.adapter, call, joining.refusal);

  const GatheredMesh& mesh = *joining.mesh;
  const Plan* plan = at.adapter.plan_if_stored(joining.plans, pass.op, [&] {
    Request request = at.adapter.request_for({pass.op, mesh.lx}, mesh.elements);
    request.options.numbering(mesh.numbering);
    if (!mesh.shared_ids.empty()) request.options.shared_nodes(mesh.shared_ids);
    return request;
  });
  if (plan == nullptr) return leave_to_neko(at.adapter, call, "its kernel is not stored");
  serve(at.adapter, call,
        {.work = {pass.op->name, mesh.lx},
         .stream = at.stream,
         .touched = [&] { return arrays_of(pass, given, mesh); },
         .run = [&] { apply(*plan, mesh.elements, pass.outputs, pass.inputs, at.stream); }});
}

const Operation* chosen_by(Combining how, const Operation& sum, const Operation& minimum,
                           const Operation& maximum) {
  if (how == Combining::minimum) return &minimum;
  if (how == Combining::maximum) return &maximum;
  return how == Combining::sum ? &sum : nullptr;
}

// Neko's scatter is not told where the points of faces start, so this keeps that from its gather.
thread_local Gathering latest_shared{};

}  // namespace

void Joiner::join_own(const Gathering& own, const Outputs& arrays, Combining how) const {
  const auto nekos_own = [&] {
    for (void* array : arrays) {
      run_nekos_gather(*this, own, array, how);
      run_nekos_scatter(*this, own, array);
    }
  };
  const Operation* op =
      chosen_by(how, arrays.size() == 1 ? kernels::gather_scatter : kernels::gather_scatter_vector,
                kernels::gather_scatter_min, kernels::gather_scatter_max);
  take_pass(*this, own, {"gather_kernel", op, arrays, {}, nekos_own});
}

const Numbering* Joiner::numbering_of(const Gathering& own, int lx) const {
  if (own.listed == 0) return nullptr;
  const std::optional<GatheredMesh>& mesh = joining_for(*this, own).mesh;
  return mesh && mesh->lx == lx ? &mesh->numbering : nullptr;
}

void Joiner::gather_shared(const Gathering& shared, void* array, Combining how) const {
  take_pass(*this, shared,
            {"gather_kernel",
             chosen_by(how, kernels::pack, kernels::pack_min, kernels::pack_max),
             {shared.buffer},
             {array},
             [&] { run_nekos_gather(*this, shared, array, how); }});
}

void Joiner::scatter_shared(const Gathering& shared, void* array) const {
  take_pass(*this, shared, {"scatter_kernel", &kernels::unpack_copy, {array}, {shared.buffer}, [&] {
                              run_nekos_scatter(*this, shared, array);
                            }});
}

void take_gather(const Joiner& joiner, const Gathering& gathering, void* array, Combining how) {
  if (already_scattered != nullptr)
    fail(SEMTUNE_RUNTIME_ERROR, "no scatter has followed the gather before it");
  if (gathering.listed == 0) return;
  if (gathering.first_face_point < 0) {
    latest_shared = gathering;
    joiner.gather_shared(gathering, array, how);
  } else {
    joiner.join_own(gathering, {array}, how);
    already_scattered = array;
  }
}

void take_scatter(const Joiner& joiner, const Gathering& gathering, void* array) {
  if (const void* scattered = std::exchange(already_scattered, nullptr)) {
    if (scattered != array)
      fail(SEMTUNE_RUNTIME_ERROR, "it is for another array than the gather before it");
  } else if (gathering.listed > 0 && gathering.points == latest_shared.points &&
             gathering.buffer == latest_shared.buffer) {
    joiner.scatter_shared(latest_shared, array);
  } else {
    run_nekos_scatter(joiner, gathering, array);
  }
}

}  // namespace semtune::neko
