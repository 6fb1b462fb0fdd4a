#include "neko/program.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace semtune::neko {
namespace {

std::atomic<Adapter*> adapter_in_use = nullptr;
std::atomic<bool> runs_alone = false;

}  // namespace

void run(const Call& call, const std::function<void(Adapter&)>& body) noexcept try {
  if (call.main_stream == nullptr)
    fail(SEMTUNE_RUNTIME_ERROR, "the program does not export glb_cmd_queue");
  static Adapter& adapter =
      *(adapter_in_use = &never_destroyed<Adapter>(call.backend, call.precision));
  body(adapter);
} catch (const std::exception& error) {
  std::fprintf(stderr, "semtune: error: Neko's %s: %s\n", call.work.title().c_str(), error.what());
  std::abort();
}

void serve(Adapter& adapter, const Call& call, const Service& service) {
  Next next = Next::solvers_own_and_ask_again;
  while (next == Next::solvers_own_and_ask_again) {
    next = adapter.ledger().serve(service);
    if (next != Next::nothing) call.nekos_own();
  }
}

void leave_to_neko(Adapter& adapter, const Call& call, std::string_view reason) {
  adapter.ledger().leave_to_solver(call.work.name, reason);
  call.nekos_own();
}

void set_neko_runs_alone(bool alone) { runs_alone = alone; }
bool neko_runs_alone() { return runs_alone; }

void report_at_exit(bool neko_has_started) noexcept try {
  if (Adapter* adapter = adapter_in_use) {
    adapter->ledger().report();
    adapter->phases().report();
  } else if (neko_has_started) {
    log(Options(), LogLevel::warn,
        "the Neko adapter was loaded but never called. If this run took a time step, Neko's own "
        "kernels ran: give the adapter's flags to Neko's configure, in LIBS");
  }
} catch (const std::exception&) {
  return;  // A variable with a bad value is no reason to fail a program that made no call.
}

}  // namespace semtune::neko
