// The adapter's place in the running program: its one instance, and how it takes a call.
#pragma once

#include <functional>

#include "neko/adapter.hpp"
#include "neko/symbols.hpp"

namespace semtune::neko {

// Describes one call from Neko.
struct Call {
  Backend backend;
  Precision precision;
  void* const* main_stream;  // Neko's glb_cmd_queue; null if the program does not export it
  Work work;
  std::function<void()> nekos_own;  // the same call of Neko's own kernel, if this is an entry
};

// Neko's entries return nothing, and its outputs must not stay unwritten. So on an error this
// prints the reason and aborts, which ends the MPI job as Neko's own errors do.
void run(const Call& call, const std::function<void(Adapter&)>& body) noexcept;

// Serves an entry, or runs Neko's own kernel where a check needs that or has found a difference.
void serve(Adapter& adapter, const Call& call, const Service& service);

void leave_to_neko(Adapter& adapter, const Call& call, std::string_view reason);

// While the module runs Neko's own code for a check, the entries are left to Neko too. That makes
// the comparison independent of semtune, and spares tuning kernels that only the check would use.
void set_neko_runs_alone(bool alone);
bool neko_runs_alone();

// This is called at the end of a program. Flags that reach the wrong link load the adapter all the
// same, and nothing else would show that they had no effect.
void report_at_exit(bool neko_has_started) noexcept;

// Makes an object that outlives the program, since by its end Neko has shut the GPU runtime down.
template <class Object, class... Arguments>
Object& never_destroyed(Arguments&&... arguments) {
  return *new Object(std::forward<Arguments>(arguments)...);
}

}  // namespace semtune::neko
