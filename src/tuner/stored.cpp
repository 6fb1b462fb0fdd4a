#include "tuner/stored.hpp"

#include <map>
#include <mutex>

namespace semtune::core {
namespace {

// It holds bytes and not modules, so it belongs to no device or context.
class Memory {
 public:
  std::optional<Decision> find(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto found = decisions_.find(name);
    return found != decisions_.end() ? std::optional(found->second) : std::nullopt;
  }

  void put(const std::string& name, const Decision& decision) {
    const std::scoped_lock lock(mutex_);
    decisions_[name] = decision;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Decision> decisions_;
};

Memory& memory() {
  static Memory instance;
  return instance;
}

// With the caches, so that a call that names another folder fills that one too.
std::string memory_name(const Job& job, const Key& key, std::optional<Effort> effort) {
  const auto& roots = job.store.roots();
  return join({roots.begin(), roots.end()}, "\n") + "\n" + entry_path(key, effort);
}

std::optional<Decision> from_cache(Job& job, const Key& key, std::optional<Effort> effort) {
  std::optional<StoredEntry> stored = job.store.find(key, effort);
  if (!stored) return std::nullopt;
  Entry& entry = stored->entry;
  Candidate candidate;
  try {
    candidate = candidate_of(job, entry);
  } catch (const Error& error) {
    job.log.warn(fmt::format("ignoring {}: {}", stored->file.string(), error.what()));
    return std::nullopt;
  }
  const std::optional<Binary> binary = job.store.find_binary(job.target(), entry.binary);
  if (binary && binary->source_hash == hash_of(candidate.source)) {
    return Decision{entry, *binary, stored->file};
  }

  job.log.info(fmt::format("{}: rebuilding {}", job.problem.title(), entry.strategy));
  const Decision rebuilt = adopt(job, candidate.strategy, key);
  entry.compiler = rebuilt.entry.compiler;
  if (std::exchange(entry.binary, rebuilt.entry.binary) != rebuilt.entry.binary)
    job.store.save(entry);
  return Decision{entry, rebuilt.binary, stored->file};
}

}  // namespace

Candidate candidate_of(const Job& job, const Entry& entry) {
  const Strategy strategy = parse_strategy(entry.strategy);
  for (const Pin& pin : parse_pins(entry.key.pin)) {
    if (!pin.allows(strategy)) {
      fail(SEMTUNE_BAD_PIN, "its strategy is not what its pin allows");
    }
  }
  if (entry.key.reproducible && !gives_common_bits(strategy)) {
    fail(SEMTUNE_BAD_PIN, "its strategy is not reproducible");
  }
  Candidate candidate = make_candidate(job.problem, job.target(), strategy);
  if (candidate.shape != entry.launch)
    fail(SEMTUNE_BAD_PIN, "its launch does not suit its strategy");
  return candidate;
}

std::optional<Decision> recall(Job& job, const Key& key, std::optional<Effort> effort) {
  for (const std::optional<Effort> serving : efforts_serving(effort)) {
    if (auto known = memory().find(memory_name(job, key, serving))) return known;
  }
  std::optional<Decision> decision = from_cache(job, key, effort);
  if (decision) memory().put(memory_name(job, key, decision->entry.effort()), *decision);
  return decision;
}

Decision keep(Job& job, Decision decision) {
  if (decision.provisional) return decision;
  decision.file = job.store.save(decision.entry);
  memory().put(memory_name(job, decision.entry.key, decision.entry.effort()), decision);
  return decision;
}

}  // namespace semtune::core
