#include "runtime/shared_library.hpp"

#include <atomic>
#include <thread>

#include "support/sandbox.hpp"

namespace semtune::test {

// The flag is relaxed, so that to ThreadSanitizer nothing but the loading orders the two threads.
TEST_CASE("Threads may use a library that another has just loaded", "[threads]") {
  SKIP_UNLESS(SEMTUNE_WITH_HIP != 0, "built without HIP");
  const std::string file = STAND_IN_DIR "/libhip_on_cpu.so";
  std::atomic<bool> loaded = false;
  const std::jthread first([&] {
    core::SharedLibrary::find({file});
    loaded.store(true, std::memory_order_relaxed);
  });
  while (!loaded.load(std::memory_order_relaxed)) std::this_thread::yield();
  CHECK(core::SharedLibrary::open(file).path() == file);
}

}  // namespace semtune::test
