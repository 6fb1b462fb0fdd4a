#include "support/process_lock.hpp"

#include <pthread.h>

#include <memory>
#include <mutex>
#include <thread>

#include "support/deadline.hpp"

namespace semtune::core {
namespace {

// A recursive mutex would not do: it knows its owner by a number that changes in a child of fork.
std::mutex process_mutex;
thread_local int process_locks_held = 0;
thread_local bool locked_for_fork = false;

// The wait has an end, since before glibc 2.36 a fork holds a lock that the loader may need. A
// holder that is stuck there has left nothing of ours half done.
void lock_before_fork() {
  locked_for_fork = false;
  if (process_locks_held > 0) return;
  for (const Deadline patience(2); !patience.passed();) {
    locked_for_fork = process_mutex.try_lock();
    if (locked_for_fork) return;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

void unlock_in_parent() {
  if (locked_for_fork) process_mutex.unlock();
}

void unlock_in_child() {
  if (locked_for_fork) {
    process_mutex.unlock();
  } else if (process_locks_held == 0) {
    std::construct_at(&process_mutex);
  }
}

[[gnu::constructor]] void lock_process_around_forks() {
  pthread_atfork(lock_before_fork, unlock_in_parent, unlock_in_child);
}

}  // namespace

ProcessLock::ProcessLock() {
  if (process_locks_held++ == 0) process_mutex.lock();
}

ProcessLock::~ProcessLock() {
  if (--process_locks_held == 0) process_mutex.unlock();
}

}  // namespace semtune::core
