#include "neko/program.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "support/caller_state.hpp"
#include "support/never_destroyed.hpp"
#include "tuner/options.hpp"

namespace semtune::neko {
namespace {

using namespace core;

std::atomic<Adapter*> adapter_in_use = nullptr;

bool is_exported(const std::string& name) { return dlsym(RTLD_DEFAULT, name.c_str()) != nullptr; }

}  // namespace

void run(const Call& call, const std::function<void(Adapter&)>& body) noexcept try {
  if (call.main_stream == nullptr)
    fail(SEMTUNE_RUNTIME_ERROR, "the program does not export glb_cmd_queue");
  // It is never destroyed, since by then Neko has shut the GPU runtime down.
  static Adapter& adapter = [&]() -> Adapter& {
    const NeutralState neutral;
    return *(adapter_in_use = never_destroyed<Adapter>(call.backend, call.precision));
  }();
  body(adapter);
} catch (const std::exception& error) {
  std::fprintf(stderr, "semtune: error: Neko's %s: %s\n", call.work.title().c_str(), error.what());
  std::abort();
}

void serve(Adapter& adapter, const Call& call, void* stream,
           const std::function<Touched()>& touched, const std::function<void()>& ours) {
  while (adapter.ledger().serve(call.work, stream, touched, ours)) call.nekos_own();
}

void leave_to_neko(Adapter& adapter, const Call& call, std::string_view reason) {
  adapter.ledger().leave_to_neko(call.work.name, reason);
  call.nekos_own();
}

void* nekos_function(const char* name) {
  void* function = dlsym(RTLD_DEFAULT, name);
  if (function == nullptr) {
    fail(SEMTUNE_RUNTIME_ERROR,
         "the program does not export {}: link it again, with all of the adapter's present flags",
         name);
  }
  return function;
}

// Neko has no symbol for its version. This function stands in the same file as its reductions, and
// was renamed before they got other arguments.
bool has_entries_of_2024(Backend backend) {
  static const bool found = is_exported(name_of(backend) + "_masked_red_copy");
  return found;
}

// A static link leaves this function out unless the reductions call it.
bool may_use_device_mpi() {
  static const bool found = is_exported("device_mpi_allreduce");
  return found;
}

void report_at_exit(bool neko_has_started) noexcept try {
  const NeutralState neutral;
  if (Adapter* adapter = adapter_in_use) {
    adapter->ledger().report();
  } else if (neko_has_started) {
    Log(Options().resolve().log)
        .warn(
            "the Neko adapter was loaded but never called. If this run took a time step, Neko's "
            "own "
            "kernels ran: give the adapter's flags to Neko's configure, in LIBS");
  }
} catch (const std::exception&) {
  return;  // A variable with a bad value is no reason to fail a program that made no call.
}

}  // namespace semtune::neko
