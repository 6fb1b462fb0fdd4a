#pragma once

namespace semtune::core {

// Guards what all threads share, the loader's list of libraries included. A fork waits for it, so
// the child finds that state whole and unlocked. A thread may take it again, but must not wait for
// another thread or call the caller's functions while it has it.
class ProcessLock {
 public:
  ProcessLock();
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
  ~ProcessLock();
};

}  // namespace semtune::core
