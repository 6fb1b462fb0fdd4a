#pragma once

namespace semtune::core {

// Marks a thread as being in a GPU runtime. A runtime destroys its state as the process exits, and
// a thread that is still in it then crashes. So the exit waits for the visits that have begun, and
// new ones by other threads wait for the end of the process. Both waits end after a few seconds,
// since an exit handler may be waiting for such a thread in its turn.
class RuntimeVisit {
 public:
  RuntimeVisit();
  RuntimeVisit(const RuntimeVisit&) = delete;
  RuntimeVisit& operator=(const RuntimeVisit&) = delete;
  ~RuntimeVisit();
};

}  // namespace semtune::core
