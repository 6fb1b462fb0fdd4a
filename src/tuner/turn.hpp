// Keeps the calls of a process from disturbing each other, and from waiting for each other for
// ever.
#pragma once

namespace semtune::core {

// One thread at a time has the turn to compile and to time, since any other work would disturb a
// race. A child of fork does not wait for a thread of its parent.
class Turn {
 public:
  // Waits, and throws Interrupted if the caller wants that.
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();
};

// Counts the calls for plans that this thread has under way. It throws if the new one comes from a
// log or an interrupt function, for which the thread with the turn may be waiting, or from
// references that call each other without end.
class NestedCall {
 public:
  NestedCall();
  NestedCall(const NestedCall&) = delete;
  NestedCall& operator=(const NestedCall&) = delete;
  ~NestedCall();
};

}  // namespace semtune::core
