#include "libceed/adapter.hpp"

#include <cstdlib>
#include <mutex>

namespace semtune::ceed {
namespace {

// Lists the adapters that have not been closed. It is never destroyed, since a static object of the
// program's may destroy its Ceed later.
struct OpenAdapters {
  std::mutex mutex;
  std::set<Adapter*> unreported;
};

OpenAdapters& open_adapters() {
  static auto* const open = new OpenAdapters;
  return *open;
}

}  // namespace

void Adapter::open(Ceed ceed, Backend backend) {
  auto adapter = std::make_unique<Adapter>(backend);
  call(CeedSetData(ceed, adapter.get()));
  static std::once_flag once;
  std::call_once(once, [] {
    static_cast<void>(std::atexit([] {
      const std::scoped_lock lock(open_adapters().mutex);
      for (Adapter* left : std::exchange(open_adapters().unreported, {})) left->report();
    }));
  });
  const std::scoped_lock lock(open_adapters().mutex);
  open_adapters().unreported.insert(adapter.release());
}

void Adapter::close(Ceed ceed) {
  const std::unique_ptr<Adapter> adapter(&of(ceed));
  const std::scoped_lock lock(open_adapters().mutex);
  if (open_adapters().unreported.erase(adapter.get()) > 0) adapter->report();
}

Adapter& Adapter::of(Ceed ceed) {
  Adapter* adapter = nullptr;
  call(CeedGetData(ceed, static_cast<void*>(&adapter)));
  return *adapter;
}

Adapter::Adapter(Backend backend)
    : options_(Options().backend(backend).precision(precision)),
      memory_(backend == Backend::cpu ? CEED_MEM_HOST : CEED_MEM_DEVICE) {
  // A variable with a bad value is reported here, and is not taken for an operator's fault.
  log(options_, LogLevel::info, "the back end for libCEED is in use");
}

const Device& Adapter::device() {
  if (!device_) device_.emplace(options_);
  return *device_;
}

// By default each plan is verified against the program's own function. A check of whole calls takes
// several times the operator's memory, so it has to be asked for.
adapter::Ledger& Adapter::ledger() {
  const adapter::SolverNames names{
      .solver = "libCEED", .check_variable = "SEMTUNE_CEED_CHECK", .checks_by_default = 0};
  if (!ledger_) ledger_.emplace(names, device(), precision, options_);
  return *ledger_;
}

void Adapter::report() {
  if (ledger_) ledger_->report();
}

}  // namespace semtune::ceed
