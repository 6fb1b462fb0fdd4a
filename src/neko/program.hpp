// The adapter's place in the running program: its one instance, and Neko's own symbols.
#pragma once

#include <functional>

#include "neko/adapter.hpp"

namespace semtune::neko {

// Describes one call from Neko.
struct Call {
  core::Backend backend;
  core::Precision precision;
  void* const* main_stream;  // Neko's glb_cmd_queue; null if the program does not export it
  Work work;
  std::function<void()> nekos_own;  // the same call of Neko's own kernel, if this is an entry
};

// Neko's entries return nothing, and its outputs must not stay unwritten. So on an error this
// prints the reason and aborts, which ends the MPI job as Neko's own errors do.
void run(const Call& call, const std::function<void(Adapter&)>& body) noexcept;

// Runs `ours` in place of an entry, after Neko's own kernel if a check needs that.
void serve(Adapter& adapter, const Call& call, void* stream,
           const std::function<Touched()>& touched, const std::function<void()>& ours);

void leave_to_neko(Adapter& adapter, const Call& call, std::string_view reason);

// The function that --wrap has set aside. Throws if the program does not export it.
void* nekos_function(const char* name);

// Whether this Neko has the entries of October 2024. Later versions give some of them other
// arguments under the same names.
bool has_entries_of_2024(core::Backend backend);

// Whether this Neko's reductions may add over the ranks inside their entries.
bool may_use_device_mpi();

// This is called at the end of a program. Flags that reach the wrong link load the adapter all the
// same, and nothing else would show that they had no effect.
void report_at_exit(bool neko_has_started) noexcept;

}  // namespace semtune::neko
