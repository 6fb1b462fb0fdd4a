#include "device/workspaces.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include "device/allocation.hpp"
#include "support/error.hpp"

namespace semtune::core {
namespace {

// A call on the CPU has ended when it returns, so any workspace that is not in use will do. It
// takes no lock, which the child of a fork might find held.
class CpuWorkspaces final : public Workspaces {
 public:
  explicit CpuWorkspaces(std::size_t bytes) : bytes_(bytes) {}
  ~CpuWorkspaces() override {
    for (const std::atomic<void*>& spare : spares_) std::free(spare.load());
  }

  void lend(void* /*stream*/, std::span<void* const> /*results*/,
            const Launches& launches) override {
    std::unique_ptr<void, void (*)(void*)> own(nullptr, std::free);
    for (std::size_t n = 0; n < spares_.size() && !own; ++n)
      own.reset(spares_[n].exchange(nullptr));
    // The pages of a large one are then first touched by the threads that use them.
    if (!own) own.reset(std::calloc(1, bytes_));
    if (!own) fail(SEMTUNE_NO_MEMORY, "cannot allocate {} bytes", bytes_);
    launches(own.get());
    for (std::size_t n = 0; n < spares_.size() && own; ++n)
      own.reset(spares_[n].exchange(own.release()));
  }

 private:
  std::size_t bytes_;
  std::array<std::atomic<void*>, 64> spares_{};
};

// Nothing tells the host when a GPU has done with a workspace. So one goes only to calls that
// cannot run at the same time: those on one stream, or else those that write their results to the
// same places. The second rule serves graphs, which may be replayed on any stream, and keeps a
// program that captures anew in each step, or makes ever more streams, from taking ever more
// memory.
class GpuWorkspaces final : public Workspaces {
 public:
  GpuWorkspaces(const Device& device, std::size_t bytes, bool are_large)
      : device_(device),
        stride_((bytes + 255) / 256 * 256),
        most_streams_(are_large ? 8 : 64),
        at_a_time_(are_large ? 1 : 8) {
    add_spares();
  }

  void lend(void* stream, std::span<void* const> results, const Launches& launches) override {
    Lent& lent = find(device_.stream_id(stream), results);
    // The launches of two threads on one stream must not come between each other.
    const std::scoped_lock lock(lent.mutex);
    if (lent.memory == nullptr) lent.memory = take_spare();
    // If a later launch of the call fails, the workspace is not zeros, and is not used again.
    char* const memory = std::exchange(lent.memory, nullptr);
    launches(memory);
    lent.memory = memory;
  }

 private:
  // Holds the workspace of one stream, or of one set of results.
  struct Lent {
    std::mutex mutex;
    char* memory = nullptr;
  };

  Lent& find(std::optional<std::uint64_t> stream, std::span<void* const> results) {
    const std::scoped_lock lock(mutex_);
    if (stream && (by_stream_.size() < most_streams_ || by_stream_.contains(*stream)))
      return by_stream_[*stream];
    return by_results_[{results.begin(), results.end()}];
  }

  char* take_spare() {
    const std::scoped_lock lock(mutex_);
    if (spares_.empty()) add_spares();
    char* const memory = spares_.back();
    spares_.pop_back();
    return memory;
  }

  // A private stream leaves a capture that is under way alone.
  void add_spares() {
    Allocation block = allocate_on(device_, at_a_time_ * stride_);
    const std::unique_ptr<Queue> queue = device_.make_queue();
    device_.fill(block.get(), 0, at_a_time_ * stride_, queue->stream());
    device_.synchronize(queue->stream());
    char* const first = blocks_.emplace_back(std::move(block)).get();
    for (std::size_t n = 0; n < at_a_time_; ++n) spares_.push_back(first + n * stride_);
  }

  const Device& device_;
  std::size_t stride_;
  std::size_t most_streams_;
  std::size_t at_a_time_;
  std::mutex mutex_;
  std::vector<Allocation> blocks_;
  std::vector<char*> spares_;
  std::map<std::uint64_t, Lent> by_stream_;
  std::map<std::vector<void*>, Lent> by_results_;
};

}  // namespace

std::unique_ptr<Workspaces> make_workspaces(const Device& device, std::size_t bytes) {
  if (device.info().target.is_gpu()) return std::make_unique<GpuWorkspaces>(device, bytes, false);
  return std::make_unique<CpuWorkspaces>(bytes);
}

std::unique_ptr<Workspaces> make_large_workspaces(const Device& device, std::size_t bytes) {
  if (device.info().target.is_gpu()) return std::make_unique<GpuWorkspaces>(device, bytes, true);
  return std::make_unique<CpuWorkspaces>(bytes);
}

}  // namespace semtune::core
