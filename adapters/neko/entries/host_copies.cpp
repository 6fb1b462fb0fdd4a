#include "neko/entries/host_copies.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

namespace semtune::neko {
namespace {

constexpr std::size_t least_piece_bytes = 1U << 19U;
constexpr std::size_t most_pieces = 16;

// The device fills a pinned buffer piece by piece. Each piece that has arrived gets a thread, which
// takes it on to its place.
void copy_with_threads(const Device& device, const Copy& copy, char* pinned) {
  const std::size_t piece = std::max(least_piece_bytes, copy.bytes / most_pieces + 1);
  const auto bytes_at = [&](std::size_t at) { return std::min(piece, copy.bytes - at); };
  const auto fetch = [&](std::size_t at) {
    device.copy(pinned + at, static_cast<const char*>(copy.from) + at, bytes_at(at),
                Direction::to_host, copy.stream);
  };
  const auto deliver = [&](std::size_t at) {
    std::memcpy(static_cast<char*>(copy.to) + at, pinned + at, bytes_at(at));
  };
  std::vector<std::jthread> threads;
  std::size_t at = 0;
  fetch(at);
  for (; at + piece < copy.bytes; at += piece) {
    device.synchronize(copy.stream);
    fetch(at + piece);
    threads.emplace_back(deliver, at);
  }
  device.synchronize(copy.stream);
  deliver(at);
}

// The buffer grows to the largest copy, and serves one at a time.
char* pinned_buffer(const Device& device, std::size_t bytes) {
  static auto& memory = never_destroyed<std::shared_ptr<void>>();
  static std::size_t room = 0;
  if (bytes > room) {
    memory.reset();
    memory = device.allocate(bytes, Place::host);
    room = bytes;
  }
  return static_cast<char*>(memory.get());
}

// Times the two ways for one array. Each gets three turns in a row, and its best counts. So a copy
// that is seldom made stays the runtime's.
class Race {
 public:
  using Time = std::chrono::steady_clock::duration;

  [[nodiscard]] bool is_over() const { return turns_ == 2 * turns_each; }
  [[nodiscard]] bool threads_are_next() const {
    return is_over() ? best_[1] < best_[0] : turns_ >= turns_each;
  }
  void note(Time time) {
    Time& best = best_.at(turns_++ / turns_each);
    best = std::min(best, time);
  }

 private:
  static constexpr int turns_each = 3;

  int turns_ = 0;
  std::array<Time, 2> best_{Time::max(), Time::max()};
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
           .run = [&] { copy_with_threads(device, copy, pinned_buffer(device, copy.bytes)); },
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
