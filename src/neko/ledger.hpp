// Counts what the adapter takes over and what it leaves, and checks the first calls if asked to.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>

#include "neko/check.hpp"
#include "support/log.hpp"

namespace semtune::neko {

// Names a piece of Neko's work at one size. The sizes that it does not have are 0.
struct Work {
  std::string_view name;
  int lx = 0;
  int to_lx = 0;

  [[nodiscard]] std::string title() const;
  auto operator<=>(const Work&) const = default;
};

// Keeps the record of a run. Several threads may use it, each on work of its own.
class Ledger {
 public:
  // Throws if SEMTUNE_NEKO_CHECK has a bad value.
  Ledger(const core::Device& device, core::Precision precision, core::LogLevel level);

  // Runs `ours` and returns false, unless a check needs Neko's result first. Then the caller has to
  // run Neko's own code, and call this again with the same arguments.
  bool serve(const Work& work, void* stream, const std::function<Touched()>& touched,
             const std::function<void()>& ours);

  void leave_to_neko(std::string_view name, std::string_view reason);

  // Prints a line for each piece of work, at the level `info` or if anything was checked.
  void report();

 private:
  // Holds the record of one piece of work.
  struct Calls {
    std::int64_t served = 0;
    std::int64_t checked = 0;
    std::int64_t differing = 0;
    double largest_difference = 0;
    std::optional<Check> check;  // the one that is under way
  };

  const core::Device* device_;
  core::Precision precision_;
  core::LogLevel level_;
  std::int64_t calls_to_check_;
  std::mutex mutex_;
  std::map<Work, Calls> served_;
  std::map<std::string, std::int64_t> left_;
};

}  // namespace semtune::neko
