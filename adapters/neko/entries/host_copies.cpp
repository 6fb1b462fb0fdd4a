#include "neko/entries/host_copies.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <future>

namespace semtune::neko {
namespace {

constexpr std::size_t piece_bytes = 1U << 20U;
constexpr int most_threads = 8;

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// Each thread has a pinned buffer, and empties it while the device fills the others'.
void copy_with_threads(const Device& device, const Copy& copy) {
  static const std::size_t threads = std::min(usable_cores(), most_threads);
  static const auto& pinned =
      never_destroyed<std::shared_ptr<void>>(device.allocate(threads * piece_bytes, Place::host));
  const auto copy_share = [&](std::size_t thread) {
    char* buffer = static_cast<char*>(pinned.get()) + thread * piece_bytes;
    for (std::size_t at = thread * piece_bytes; at < copy.bytes; at += threads * piece_bytes) {
      const std::size_t bytes = std::min(piece_bytes, copy.bytes - at);
      device.copy(buffer, static_cast<const char*>(copy.from) + at, bytes, Direction::to_host,
                  copy.stream);
      device.synchronize(copy.stream);
      std::memcpy(static_cast<char*>(copy.to) + at, buffer, bytes);
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < threads; ++thread)
    others.push_back(std::async(std::launch::async, copy_share, thread));
  copy_share(0);
  for (std::future<void>& other : others) other.get();
}

// Times the two ways for one array. Each gets two turns in a row, of which the first warms it up.
// So a copy that is made only once or twice stays the runtime's.
class Race {
 public:
  [[nodiscard]] bool is_over() const { return turns_ == 4; }
  [[nodiscard]] bool threads_are_next() const {
    return is_over() ? times_[1] < times_[0] : turns_ >= 2;
  }
  void note(std::chrono::steady_clock::duration time) { times_.at(turns_++ / 2) = time; }

 private:
  int turns_ = 0;
  std::array<std::chrono::steady_clock::duration, 2> times_{};
};

}  // namespace

void take_copy(Adapter& adapter, const Call& call, const Copy& copy) {
  const Device& device = adapter.device();
  if (device.allocation_id(copy.to) != 0 || device.allocation_id(copy.from) == 0)
    return leave_to_neko(adapter, call, "it is not from the device to memory that is not pinned");

  static auto& mutex = never_destroyed<std::mutex>();
  static auto& races = never_destroyed<std::map<std::pair<void*, std::size_t>, Race>>();
  const std::scoped_lock lock(mutex);
  Race& race = races[{copy.to, copy.bytes}];
  const auto take_turn = [&] {
    if (!race.threads_are_next())
      return leave_to_neko(adapter, call, "threads have not been shown to be faster");
    // Bytes may be of any type, so there is no check of reals.
    serve(adapter, call,
          {.work = call.work,
           .run = [&] { copy_with_threads(device, copy); },
           .solver_can_run = false});
  };
  if (race.is_over()) return take_turn();
  device.synchronize(copy.stream);
  const auto start = std::chrono::steady_clock::now();
  take_turn();
  device.synchronize(copy.stream);
  race.note(std::chrono::steady_clock::now() - start);
}

}  // namespace semtune::neko
