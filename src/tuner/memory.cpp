#include "tuner/memory.hpp"

#include <algorithm>
#include <map>

#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// Holds the limits of a call.
struct Limits {
  double time, memory, noise;

  [[nodiscard]] bool any_is_raised_by(const Settings& settings) const {
    return settings.time_limit > time || settings.memory_limit > memory ||
           settings.noise_limit > noise;
  }
};

// Holds a decision, and says which calls it serves.
struct Remembered {
  Decision decision;
  std::optional<Effort> effort;
  std::optional<Limits> limits;  // only for a stopgap
};

// The name includes the caches, so that a call that names another folder fills that one too. The
// effort is no part of it, so that a new tuning takes the place of whatever was known before.
using MemoryName = std::pair<std::vector<std::filesystem::path>, Key>;

// ProcessLock guards the result.
std::map<MemoryName, Remembered>& remembered_decisions() {
  static auto& instance = *never_destroyed<std::map<MemoryName, Remembered>>();
  return instance;
}

}  // namespace

void remember_decision(const Request& request, const Context& context, const Key& key,
                       const Decision& decision, bool is_stopgap) {
  const Settings& settings = request.settings;
  Remembered kept{.decision = decision};
  if (key.size_class != 0) kept.effort = is_stopgap ? settings.effort : decision.entry.effort();
  if (is_stopgap) kept.limits = {settings.time_limit, settings.memory_limit, settings.noise_limit};
  const ProcessLock lock;
  remembered_decisions()[{context.store.roots(), key}] = std::move(kept);
}

std::optional<Decision> recall_decision(const Request& request, const Context& context,
                                        const Key& key, std::optional<Effort> effort) {
  const ProcessLock lock;
  const auto found = remembered_decisions().find({context.store.roots(), key});
  if (found == remembered_decisions().end()) return std::nullopt;
  const Remembered& known = found->second;
  if (std::ranges::count(efforts_serving(effort), known.effort) == 0) return std::nullopt;
  if (known.limits && (request.settings.mode == Mode::load_only ||
                       known.limits->any_is_raised_by(request.settings)))
    return std::nullopt;
  return known.decision;
}

}  // namespace semtune::core
