#include "neko/element_entries.hpp"

#include <tuple>

#include "neko/variables.hpp"
#include "support/caller_state.hpp"
#include "support/never_destroyed.hpp"

namespace semtune::neko {
namespace {

using namespace core;

// Finds the plan for each call, by the matrices that come with it.
class ElementPlans {
 public:
  const Plan& plan_for(const Adapter& adapter, const Call& call,
                       const ElementArguments& arguments) {
    const int lx = call.work.lx;
    check_lx(lx);
    const std::scoped_lock lock(mutex_);
    const Basis& basis = basis_for(adapter, call, arguments.matrices);
    const int size_class =
        Workload{.points_per_element = lx * lx * lx}.size_class(arguments.elements, call.backend);
    const auto key = std::tuple(call.work.name, &basis, size_class);
    const auto known = plans_.find(key);
    if (known != plans_.end()) return known->second;
    NekoRequest request = adapter.request_for({call.work.name, lx}, arguments.elements);
    request.settings.objects["basis"] = basis;
    return plans_.emplace(key, adapter.make_plan(with_nekos_pin(adapter, request))).first->second;
  }

 private:
  const Basis& basis_for(const Adapter& adapter, const Call& call, const Matrices& given) {
    const auto addresses = std::tuple(given.plain, given.transposed, given.w3, call.work.lx);
    const auto known = recognised_.find(addresses);
    if (known != recognised_.end() && known->second.copies.are_current(adapter.device()))
      return *known->second.basis;
    const NeutralState neutral;
    MatrixCopies copies(adapter.device(), call.precision, given, call.work.lx, *call.main_stream);
    const Basis found = copies.basis();
    const Basis& basis =
        bases_.try_emplace(std::pair(found.derivative, found.weights), found).first->second;
    recognised_.insert_or_assign(addresses, Recognised{std::move(copies), &basis});
    return basis;
  }

  static NekoRequest with_nekos_pin(const Adapter& adapter, const NekoRequest& request) {
    const NeutralState neutral;
    const Target& target = adapter.device().info().target;
    const Request plain(request.lx, request.settings);
    if (plain.restriction.pin) return request;
    NekoRequest pinned = request;
    pinned.settings.strategy = pin_from_variables(target, request.lx);
    if (pinned.settings.strategy.empty()) return request;
    try {
      static_cast<void>(plain.with(pinned.settings).strategies(target));
      return pinned;
    } catch (const Error& error) {
      // One variable covers every lx of a run, and `matrix` does not.
      if (error.status() != SEMTUNE_BAD_PIN) throw;
      adapter.log().warn(fmt::format("leaving Neko's variables aside: {}", error.what()));
      return request;
    }
  }

  // Remembers which basis the matrices at some addresses are.
  struct Recognised {
    MatrixCopies copies;
    const Basis* basis;
  };

  using Pointers = std::array<const void*, 3>;
  std::mutex mutex_;
  std::map<std::pair<std::vector<double>, std::vector<double>>, Basis> bases_;
  std::map<std::tuple<Pointers, Pointers, const void*, int>, Recognised> recognised_;
  std::map<std::tuple<std::string_view, const Basis*, int>, Plan> plans_;
};

}  // namespace

void take_element_operator(Adapter& adapter, const Call& call, const ElementArguments& arguments) {
  static auto& plans = *never_destroyed<ElementPlans>();
  const Plan& plan = plans.plan_for(adapter, call, arguments);
  const std::int64_t points = points_in(arguments.elements, call.work.lx);
  const Inputs inputs = inputs_from(arguments.fields, arguments.coefficients);
  void* stream = *call.main_stream;
  serve(
      adapter, call, stream,
      [&] {
        return Touched{regions(arguments.outputs, points), regions(arguments.fields, points)};
      },
      [&] {
        plan.apply(arguments.elements,
                   {arguments.outputs.data(), static_cast<int>(arguments.outputs.size())},
                   {inputs.data(), static_cast<int>(inputs.size())}, stream);
      });
}

}  // namespace semtune::neko
