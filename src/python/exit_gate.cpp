#include "python/exit_gate.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <optional>
#include <thread>
#include <utility>

namespace semtune::python {
namespace {

// The GIL guards the first two.
int calls_inside = 0;
std::optional<std::thread::id> exiting_thread;
thread_local int own_calls_inside = 0;

bool is_shut_out() { return exiting_thread && *exiting_thread != std::this_thread::get_id(); }

[[noreturn]] void sleep_for_good() {
  for (;;) pause();
}

void close_gate() {
  exiting_thread = std::this_thread::get_id();
  while (calls_inside > own_calls_inside) {
    const nb::gil_scoped_release release;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

Inside::Inside() {
  if (raise_if_shut_out()) throw nb::python_error();
  ++calls_inside;
  ++own_calls_inside;
}

Inside::~Inside() {
  --calls_inside;
  --own_calls_inside;
}

bool raise_if_shut_out() {
  if (is_shut_out()) PyErr_SetNone(PyExc_SystemExit);
  return is_shut_out();
}

void call_outside(nb::handle function, nb::handle arguments) {
  const int own = std::exchange(own_calls_inside, 0);
  calls_inside -= own;
  try {
    Py_XDECREF(PyObject_CallObject(function.ptr(), arguments.ptr()));
  } catch (...) {
    sleep_for_good();  // Python throws nothing, so this is the unwinding that stops the thread.
  }
  if (is_shut_out()) {
    PyEval_SaveThread();
    sleep_for_good();
  }
  calls_inside += own;
  own_calls_inside = own;
}

void install_exit_gate() {
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(close_gate));
  // The child of a fork has none of the other threads.
  pthread_atfork(nullptr, nullptr, [] { calls_inside = own_calls_inside; });
}

}  // namespace semtune::python
