// Keeps other threads out of the extension while the interpreter ends. Before release 3.14, Python
// stops a daemon thread by unwinding its stack when it next asks for the GIL, and C++ frames on
// that stack abort the process.
#pragma once

#include <nanobind/nanobind.h>

namespace semtune::python {

namespace nb = nanobind;

// Stands for a call that may give up the GIL. The interpreter's exit waits for it to end. Once that
// exit has begun, it raises SystemExit in other threads, which ends them quietly.
class Inside {
 public:
  Inside();
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
  ~Inside();
};

// Raises SystemExit, and returns true, if another thread has begun the interpreter's exit.
bool raise_if_shut_out();

// Calls a function that may never return, so the exit does not wait for it. If the exit begins
// meanwhile, this thread sleeps until the process ends. A failure leaves its exception set.
void call_outside(nb::handle function, nb::handle arguments);

void install_exit_gate();

}  // namespace semtune::python
