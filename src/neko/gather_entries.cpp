#include "neko/gather_entries.hpp"

#include "kinds/numbering/mesh.hpp"
#include "neko/gather_tables.hpp"
#include "support/caller_state.hpp"
#include "support/never_destroyed.hpp"

namespace semtune::neko {
namespace {

using namespace core;

constexpr int nekos_sum = 1;

// It is the array that this thread's latest gather has already scattered to.
thread_local const void* already_scattered = nullptr;

// Holds the plan for one set of tables, or the reason why there is none.
struct Joining {
  std::uint64_t allocation = 0;
  int lx = 0;
  std::int64_t elements = 0;
  std::optional<Plan> plan;
  std::string_view refusal;
};

Joining make_joining(const Adapter& adapter, const GatherArguments& given,
                     std::uint64_t allocation) {
  if (allocation == 0) return {.refusal = "its tables are not in the device's memory"};
  const NeutralState neutral;
  const auto read = [&](const void* table, int length) {
    std::vector<int> values(length);
    if (length > 0)
      adapter.device().copy(values.data(), table, length * sizeof(int), Direction::to_host,
                            given.stream);
    adapter.device().synchronize(given.stream);
    return values;
  };
  const SharedNumbering numbering = numbering_of({.points = read(given.gd, given.m),
                                                  .nodes = read(given.dg, given.m),
                                                  .lengths = read(given.b, given.nb),
                                                  .offsets = read(given.bo, given.nb),
                                                  .first_pair = given.o},
                                                 given.n);
  if (!numbering)
    return {.allocation = allocation, .refusal = "its tables are not those of a mesh of hexahedra"};
  NekoRequest request =
      adapter.request_for({"gather_scatter", numbering->lx()}, numbering->elements());
  request.settings.objects["numbering"] = numbering;
  return {.allocation = allocation,
          .lx = numbering->lx(),
          .elements = numbering->elements(),
          .plan = adapter.make_plan_if_stored(request),
          .refusal = "its kernel is not stored"};
}

const Joining& joining_for(const Adapter& adapter, const GatherArguments& given) {
  static auto& mutex = *never_destroyed<std::mutex>();
  static auto& known = *never_destroyed<std::map<std::pair<const void*, int>, Joining>>();
  const std::scoped_lock lock(mutex);
  const std::uint64_t allocation = adapter.device().allocation_id(given.gd);
  const auto [found, is_new] = known.try_emplace({given.gd, given.n});
  if (is_new || found->second.allocation != allocation)
    found->second = make_joining(adapter, given, allocation);
  return found->second;
}

void run_nekos_scatter(Backend backend, const GatherArguments& given) {
  using Scatter = void(void*, const int*, const void*, void*, const int*, const void*, const int*,
                       const void*, const void*, void*);
  reinterpret_cast<Scatter*>(nekos_function((name_of(backend) + "_scatter_kernel").c_str()))(
      given.v, &given.m, given.dg, given.u, &given.n, given.gd, &given.nb, given.b, given.bo,
      given.stream);
}

}  // namespace

void take_gather(Adapter& adapter, const Call& call, const GatherArguments& arguments) {
  if (already_scattered != nullptr)
    fail(SEMTUNE_RUNTIME_ERROR, "no scatter has followed the gather before it");
  if (arguments.m == 0) return;
  if (arguments.o <= 0) return leave_to_neko(adapter, call, "it serves the exchange between ranks");
  if (arguments.op != nekos_sum) return leave_to_neko(adapter, call, "it is no sum");
  const Joining& joining = joining_for(adapter, arguments);
  if (!joining.plan) return leave_to_neko(adapter, call, joining.refusal);

  Call both = call;
  both.work = {"gather_scatter", joining.lx};
  both.nekos_own = [&] {
    call.nekos_own();
    run_nekos_scatter(call.backend, arguments);
  };
  const Region u{arguments.u, arguments.n};
  serve(
      adapter, both, arguments.stream, [&] { return Touched{{u}, {u}}; },
      [&] {
        joining.plan.value().apply(joining.elements, {&arguments.u, 1}, {}, arguments.stream);
      });
  already_scattered = arguments.u;
}

void take_scatter(const Call& call, const void* u) {
  const void* scattered = std::exchange(already_scattered, nullptr);
  if (scattered == nullptr) return call.nekos_own();
  if (scattered != u)
    fail(SEMTUNE_RUNTIME_ERROR, "it is for another array than the gather before it");
}

}  // namespace semtune::neko
