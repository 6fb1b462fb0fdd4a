#include "neko/adapter.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <tuple>

#include "neko/basis.hpp"
#include "neko/variables.hpp"
#include "request_file/request_file.hpp"
#include "support/caller_state.hpp"
#include "support/never_destroyed.hpp"
#include "tuner/options.hpp"
#include "tuner/tuner.hpp"

namespace semtune::neko {
namespace {

using namespace core;

std::atomic<bool> was_called = false;

// Keeps the plans of a run of Neko, and finds the one for each call.
class Adapter {
 public:
  Adapter(Backend backend, Precision precision)
      : settings_(Options().resolve()), device_(open_device(backend)) {
    settings_.precision = precision;
    was_called = true;
    Log(settings_.log).info(fmt::format("the Neko adapter ({}) is in use", name_of(precision)));
  }

  const Plan& plan_for(const Call& call, void* stream) {
    check_lx(call.lx);
    const std::scoped_lock lock(mutex_);
    const Basis& basis = basis_for(call, stream);
    const int size_class = Workload{.points_per_element = call.lx * call.lx * call.lx}.size_class(
        call.elements, device_->info().target.backend);
    const auto key = std::tuple(call.op, &basis, size_class);
    const auto known = plans_.find(key);
    return known != plans_.end() ? known->second
                                 : plans_.emplace(key, make_plan(call, basis)).first->second;
  }

 private:
  const Basis& basis_for(const Call& call, void* stream) {
    const Matrices& given = call.matrices;
    const auto addresses = std::tuple(given.plain, given.transposed, given.w3, call.lx);
    const auto known = recognised_.find(addresses);
    if (known != recognised_.end() && known->second.copies.are_current(*device_))
      return *known->second.basis;
    const NeutralState neutral;
    MatrixCopies copies(*device_, settings_.precision, given, call.lx, stream);
    const Basis found = copies.basis();
    const Basis& basis =
        bases_.try_emplace(std::pair(found.derivative, found.weights), found).first->second;
    recognised_.insert_or_assign(addresses, Recognised{std::move(copies), &basis});
    return basis;
  }

  [[nodiscard]] Plan make_plan(const Call& call, const Basis& basis) const {
    const NeutralState neutral;
    Settings settings = settings_;
    settings.op = call.op;
    settings.elements = call.elements;
    settings.objects["basis"] = basis;
    const Request request(call.lx, settings);
    Context context(settings, Log(settings.log), device_);
    const std::string pin =
        request.restriction.pin ? "" : pin_from_variables(context.target(), call.lx);
    const auto record_and_plan = [&](const Request& asked) {
      record_request(asked, context.log);
      return tune_or_load(asked, context);
    };
    if (pin.empty()) return record_and_plan(request);
    settings.strategy = pin;
    try {
      const Request pinned = request.with(settings);
      static_cast<void>(
          pinned.strategies(context.target()));  // a pin that cannot run is not recorded
      return record_and_plan(pinned);
    } catch (const Error& error) {
      // One variable covers every lx of a run, and `matrix` does not.
      if (error.status() != SEMTUNE_BAD_PIN) throw;
      context.log.warn(fmt::format("leaving Neko's variables aside: {}", error.what()));
      return record_and_plan(request);
    }
  }

  // Remembers which basis the matrices at some addresses are.
  struct Recognised {
    MatrixCopies copies;
    const Basis* basis;
  };

  using Pointers = std::array<const void*, 3>;
  Settings settings_;
  std::shared_ptr<const Device> device_;  // that of the first call, whichever thread calls later
  std::mutex mutex_;
  std::map<std::pair<std::vector<double>, std::vector<double>>, Basis> bases_;
  std::map<std::tuple<Pointers, Pointers, const void*, int>, Recognised> recognised_;
  std::map<std::tuple<std::string_view, const Basis*, int>, Plan> plans_;
};

}  // namespace

void run(Backend backend, Precision precision, void* const* stream, const Call& call) noexcept try {
  if (call.elements == 0) return;
  if (stream == nullptr) fail(SEMTUNE_RUNTIME_ERROR, "the program does not export glb_cmd_queue");
  // It is never destroyed, since by then Neko has shut the GPU runtime down.
  static Adapter& adapter = [&]() -> Adapter& {
    const NeutralState neutral;
    return *never_destroyed<Adapter>(backend, precision);
  }();
  adapter.plan_for(call, *stream)
      .apply(call.elements, call.outputs.begin(), static_cast<int>(call.outputs.size()),
             call.inputs.begin(), static_cast<int>(call.inputs.size()), *stream);
} catch (const std::exception& error) {
  std::fprintf(stderr, "semtune: error: Neko's %.*s at lx %d: %s\n",
               static_cast<int>(call.op.size()), call.op.data(), call.lx, error.what());
  std::abort();
}

void warn_if_never_called() noexcept try {
  if (was_called) return;
  Log(Options().resolve().log)
      .warn(
          "the Neko adapter was loaded but never called. If this run took a time step, Neko's own "
          "kernels ran: give the adapter's flags to Neko's configure, in LIBS");
} catch (const std::exception&) {
  return;  // A variable with a bad value is no reason to fail a program that made no call.
}

}  // namespace semtune::neko
