#include "device/workspaces.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "device/allocation.hpp"

namespace semtune::core {
namespace {

// A call on the CPU has ended when it returns, so any workspace that is not in use will do. It
// takes no lock, which the child of a fork might find held.
class CpuWorkspaces final : public Workspaces {
 public:
  explicit CpuWorkspaces(std::size_t bytes) : values_(bytes / sizeof(double)) {}
  ~CpuWorkspaces() override {
    for (const std::atomic<Values*>& spare : spares_) delete spare.load();
  }

  void lend(void* /*stream*/, std::span<void* const> /*results*/,
            const Launches& launches) override {
    std::unique_ptr<Values> own;
    for (std::size_t n = 0; n < spares_.size() && !own; ++n)
      own.reset(spares_[n].exchange(nullptr));
    if (!own) own = std::make_unique<Values>(values_);
    launches(own->data());
    for (std::size_t n = 0; n < spares_.size() && own; ++n)
      own.reset(spares_[n].exchange(own.release()));
  }

 private:
  using Values = std::vector<double>;
  std::size_t values_;
  std::array<std::atomic<Values*>, 64> spares_{};
};

// Nothing tells the host when a GPU has done with a workspace. So one goes only to calls that
// cannot run at the same time: those on one stream, or else those that write their results to the
// same places. The second rule serves graphs, which may be replayed on any stream, and keeps a
// program that captures anew in each step, or makes ever more streams, from taking ever more
// memory.
class GpuWorkspaces final : public Workspaces {
 public:
  GpuWorkspaces(const Device& device, std::size_t bytes)
      : device_(device), stride_((bytes + 255) / 256 * 256) {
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
  static constexpr std::size_t most_streams = 64;
  static constexpr std::size_t at_a_time = 8;

  // Holds the workspace of one stream, or of one set of results.
  struct Lent {
    std::mutex mutex;
    char* memory = nullptr;
  };

  Lent& find(std::optional<std::uint64_t> stream, std::span<void* const> results) {
    const std::scoped_lock lock(mutex_);
    if (stream && (by_stream_.size() < most_streams || by_stream_.contains(*stream)))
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
    Allocation block = allocate_on(device_, at_a_time * stride_);
    const std::unique_ptr<Queue> queue = device_.make_queue();
    device_.fill(block.get(), 0, at_a_time * stride_, queue->stream());
    device_.synchronize(queue->stream());
    char* const first = blocks_.emplace_back(std::move(block)).get();
    for (std::size_t n = 0; n < at_a_time; ++n) spares_.push_back(first + n * stride_);
  }

  const Device& device_;
  std::size_t stride_;
  std::mutex mutex_;
  std::vector<Allocation> blocks_;
  std::vector<char*> spares_;
  std::map<std::uint64_t, Lent> by_stream_;
  std::map<std::vector<void*>, Lent> by_results_;
};

}  // namespace

std::unique_ptr<Workspaces> make_workspaces(const Device& device, std::size_t bytes) {
  if (device.info().target.is_gpu()) return std::make_unique<GpuWorkspaces>(device, bytes);
  return std::make_unique<CpuWorkspaces>(bytes);
}

}  // namespace semtune::core
