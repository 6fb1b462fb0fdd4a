#include "tuner/stored.hpp"

#include <map>
#include <mutex>

#include "model/never_destroyed.hpp"
#include "tuner/declaration.hpp"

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
  static auto& instance = *never_destroyed<Memory>();
  return instance;
}

// With the caches, so that a call that names another folder fills that one too. The effort is no
// part of it, so that a new tuning takes the place of whatever was known before.
std::string memory_name(const Job& job, const Key& key) {
  const auto& roots = job.store.roots();
  return join({roots.begin(), roots.end()}, "\n") + "\n" + key_hash(key);
}

std::optional<Decision> from_memory(const Job& job, const Key& key, std::optional<Effort> effort) {
  const std::optional<Decision> known = memory().find(memory_name(job, key));
  const bool serves =
      known && std::ranges::count(efforts_serving(effort), known->entry.effort()) > 0;
  return serves ? known : std::nullopt;
}

std::optional<StoredEntry> usable_entry(const Job& job, const Key& key,
                                        std::optional<Effort> effort) {
  std::optional<StoredEntry> stored = job.store.find(key, effort);
  const bool refused = stored && !job.unusable_entries.empty() &&
                       job.unusable_entries.contains(hash_of(entry_text(stored->entry)));
  return refused ? std::nullopt : stored;
}

void give_up_on(Job& job, const Decision& stored, const Error& error) {
  job.log.warn(fmt::format("ignoring {}: {}",
                           stored.file.empty() ? stored.entry.strategy : stored.file.string(),
                           trim(error.what())));
  job.unusable_entries.insert(hash_of(entry_text(stored.entry)));
}

// The binary is empty if no cache has it.
std::optional<Decision> from_cache(Job& job, const Key& key, std::optional<Effort> effort) {
  std::optional<StoredEntry> stored = usable_entry(job, key, effort);
  if (!stored) return std::nullopt;
  Decision decision{.entry = std::move(stored->entry), .file = stored->file};
  const Entry& entry = decision.entry;
  try {
    const Candidate candidate = candidate_of(job, entry);
    auto binary = job.store.find_binary(job.target(), entry.binary, entry.code_hash);
    if (binary && binary->source_hash == hash_of(candidate.source))
      decision.binary = std::move(*binary);
  } catch (const Error& error) {
    give_up_on(job, decision, error);
    return std::nullopt;
  }
  return decision;
}

bool has_passed(const Decision& decision) {
  return decision.entry.code_hash == hash_of(decision.binary.code);
}

// Brings the caches into line with the code that has just passed. An entry of the first release
// stays as it is for as long as its binary keeps its name.
void store_verified(Job& job, Decision& stored, const Decision& verified) {
  Entry& entry = stored.entry;
  const bool same_entry = entry.binary == verified.entry.binary &&
                          (!entry.code_hash || entry.code_hash == verified.entry.code_hash);
  const bool same_code = stored.binary.code == verified.binary.code;
  entry.binary = verified.entry.binary;
  entry.code_hash = verified.entry.code_hash;
  entry.compiler = verified.entry.compiler;
  entry.provisional = verified.entry.provisional;
  stored.binary = verified.binary;
  if (entry.provisional || (same_entry && same_code)) return;
  if (!same_entry) {
    stored.file = job.store.save(entry, stored.binary);
  } else if (!job.store.save_binary(job.target(), stored.binary)) {
    stored.file.clear();
  }
}

// Rebuilds the winner if need be, and verifies it. Throws NoKernelWorks if either fails.
void verify_stored(Job& job, Decision& stored) {
  const Entry& entry = stored.entry;
  const bool missing = stored.binary.code.empty();
  const bool changed = missing || (entry.code_hash && !has_passed(stored));
  const Operator& op = job.problem.op;
  if (op.own && !has_passed(stored) && (missing || job.builder.has_compiler()))
    check_declaration(job);
  if (!changed && !op.reference && !job.builder.has_compiler()) {
    // The first release served this entry with no compiler, and programs rely on that.
    job.log.warn(
        fmt::format("{}: {} does not record which code passed, and with no compiler or "
                    "reference it cannot be checked again; tune it anew",
                    job.problem.title(), stored.file.string()));
    return;
  }
  Built built{.candidate = candidate_of(job, entry), .binary = stored.binary};
  if (missing) {
    job.log.info(fmt::format("{}: rebuilding {}", job.problem.title(), entry.strategy));
    built = job.builder.find_or_compile_afresh(built.candidate);
  }
  const auto size_class =
      changed && entry.timing ? std::optional(entry.key.size_class) : std::nullopt;
  store_verified(job, stored, verify_alone(job, built, entry.key, size_class));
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
  std::optional<Decision> known = from_memory(job, key, effort);
  const bool remembered = known.has_value();
  if (!remembered) known = from_cache(job, key, effort);
  if (!known) return std::nullopt;
  // A function has no identity that could be stored, so any reference may be a new one.
  const bool has_users_reference = job.problem.op.own && job.problem.op.reference;
  if (has_users_reference || !(remembered || has_passed(*known))) {
    try {
      verify_stored(job, *known);
    } catch (const NoKernelWorks& error) {
      if (job.settings.mode == Mode::load_only || !job.builder.has_compiler()) throw;
      give_up_on(job, *known, error);
      return std::nullopt;
    }
  }
  if (!remembered && !known->entry.provisional) memory().put(memory_name(job, key), *known);
  return known;
}

bool is_stored(const Job& job, const Key& key, std::optional<Effort> effort) {
  return usable_entry(job, key, effort).has_value();
}

Decision keep(Job& job, Decision decision) {
  const Entry& entry = decision.entry;
  if (entry.provisional) return decision;
  decision.file = job.store.save(entry, decision.binary);
  memory().put(memory_name(job, entry.key), decision);
  if (job.settings.mode != Mode::retune || decision.file.empty()) return decision;
  const std::optional<StoredEntry> first = job.store.find(entry.key, entry.effort());
  if (first && first->file != decision.file) {
    job.log.warn(
        fmt::format("{}: {} has a higher effort, so later runs take it and not this result",
                    job.problem.title(), first->file.string()));
  }
  return decision;
}

}  // namespace semtune::core
