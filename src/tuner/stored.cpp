#include "tuner/stored.hpp"

#include <map>
#include <mutex>

#include "support/never_destroyed.hpp"

namespace semtune::core {
namespace {

// Remembers the decisions of this process. It holds bytes and not modules, so it belongs to no
// device or context.
class DecisionMemory {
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

DecisionMemory& memory() {
  static auto& instance = *never_destroyed<DecisionMemory>();
  return instance;
}

// The name includes the caches, so that a call that names another folder fills that one too. The
// effort is no part of it, so that a new tuning takes the place of whatever was known before.
std::string memory_name(const Context& context, const Key& key) {
  const auto& roots = context.store.roots();
  return join({roots.begin(), roots.end()}, "\n") + "\n" + key_hash(key);
}

std::optional<Decision> from_memory(const Context& context, const Key& key,
                                    std::optional<Effort> effort) {
  const std::optional<Decision> known = memory().find(memory_name(context, key));
  const bool serves =
      known && std::ranges::count(efforts_serving(effort), known->entry.effort()) > 0;
  return serves ? known : std::nullopt;
}

std::optional<StoredEntry> usable_entry(const Context& context, const Key& key,
                                        std::optional<Effort> effort) {
  std::optional<StoredEntry> stored = context.store.find(key, effort);
  const bool refused = stored && !context.unusable_entries.empty() &&
                       context.unusable_entries.contains(hash_of(entry_text(stored->entry)));
  return refused ? std::nullopt : stored;
}

void ignore_entry(Context& context, const Decision& stored, const Error& error) {
  context.log.warn(fmt::format("ignoring {}: {}",
                               stored.file.empty() ? stored.entry.strategy : stored.file.string(),
                               trim(error.what())));
  context.unusable_entries.insert(hash_of(entry_text(stored.entry)));
}

// The binary is empty if no cache has it.
std::optional<Decision> from_cache(const Request& request, Context& context, const Key& key,
                                   std::optional<Effort> effort) {
  std::optional<StoredEntry> stored = usable_entry(context, key, effort);
  if (!stored) return std::nullopt;
  Decision decision{.entry = std::move(stored->entry), .file = stored->file};
  const Entry& entry = decision.entry;
  try {
    const Candidate candidate = candidate_of(request.problem, context.target(), entry);
    auto binary = context.store.find_binary(context.target(), entry.binary, entry.code_hash);
    if (binary && binary->source_hash == hash_of(candidate.source))
      decision.binary = std::move(*binary);
  } catch (const Error& error) {
    ignore_entry(context, decision, error);
    return std::nullopt;
  }
  return decision;
}

bool has_passed(const Decision& decision) {
  return decision.entry.code_hash == hash_of(decision.binary.code);
}

// Brings the caches into line with the code that has just passed.
void store_verified(const Context& context, Decision& stored, const Decision& verified) {
  Entry& entry = stored.entry;
  const bool same_entry =
      entry.binary == verified.entry.binary && entry.code_hash == verified.entry.code_hash;
  const bool same_code = stored.binary.code == verified.binary.code;
  entry.binary = verified.entry.binary;
  entry.code_hash = verified.entry.code_hash;
  entry.compiler = verified.entry.compiler;
  entry.provisional = verified.entry.provisional;
  stored.binary = verified.binary;
  if (entry.provisional || (same_entry && same_code)) return;
  if (!same_entry) {
    stored.file = context.store.save(entry, stored.binary);
  } else if (!context.store.save_binary(context.target(), stored.binary)) {
    stored.file.clear();
  }
}

// Rebuilds the winner if need be, and verifies it. Throws NoKernelWorks if either fails.
void verify_stored(const Request& request, Context& context, Decision& stored) {
  const Entry& entry = stored.entry;
  const bool missing = stored.binary.code.empty();
  const bool changed = !has_passed(stored);
  if (changed && (missing || context.builder.has_compiler())) {
    request.problem.check_source(context.build_tools(request.problem));
  }
  BuildResult built{.candidate = candidate_of(request.problem, context.target(), entry),
                    .binary = stored.binary};
  if (missing) {
    context.log.info(fmt::format("{}: rebuilding {}", request.problem.title(), entry.strategy));
    built = context.builder.find_or_compile_afresh(built.candidate);
  }
  const auto size_class =
      changed && entry.timing ? std::optional(entry.key.size_class) : std::nullopt;
  store_verified(context, stored, verify_alone(request, context, built, entry.key, size_class));
}

}  // namespace

Candidate candidate_of(const Problem& problem, const Target& target, const Entry& entry) {
  const Strategy strategy = parse_strategy(entry.strategy);
  for (const Pin& pin : parse_pins(entry.key.pin)) {
    if (!pin.allows(strategy)) {
      fail(SEMTUNE_BAD_PIN, "its strategy is not what its pin allows");
    }
  }
  if (entry.key.reproducible && !keeps_common_order(problem, strategy)) {
    fail(SEMTUNE_BAD_PIN, "its strategy is not reproducible");
  }
  Candidate candidate = make_candidate(problem, target, strategy);
  if (candidate.schedule != entry.schedule)
    fail(SEMTUNE_BAD_PIN, "its schedule does not suit its strategy");
  return candidate;
}

std::optional<Decision> find_decision(const Request& request, Context& context, const Key& key,
                                      std::optional<Effort> effort) {
  std::optional<Decision> known = from_memory(context, key, effort);
  const bool remembered = known.has_value();
  if (!remembered) known = from_cache(request, context, key, effort);
  if (!known) return std::nullopt;
  // A function has no identity that could be stored, so any reference may be a new one.
  const bool has_users_reference = request.problem.reference_source == ReferenceSource::caller;
  if (has_users_reference || !(remembered || has_passed(*known))) {
    try {
      verify_stored(request, context, *known);
    } catch (const NoKernelWorks& error) {
      if (request.settings.mode == Mode::load_only || !context.builder.has_compiler()) throw;
      ignore_entry(context, *known, error);
      return std::nullopt;
    }
  }
  if (!remembered && !known->entry.provisional) memory().put(memory_name(context, key), *known);
  return known;
}

bool is_stored(const Context& context, const Key& key, std::optional<Effort> effort) {
  return usable_entry(context, key, effort).has_value();
}

Decision store_decision(const Request& request, Context& context, Decision decision) {
  const Entry& entry = decision.entry;
  if (entry.provisional) return decision;
  decision.file = context.store.save(entry, decision.binary);
  memory().put(memory_name(context, entry.key), decision);
  if (request.settings.mode != Mode::retune || decision.file.empty()) return decision;
  const std::optional<StoredEntry> first = context.store.find(entry.key, entry.effort());
  if (first && first->file != decision.file) {
    context.log.warn(
        fmt::format("{}: {} has a higher effort, so later runs take it and not this result",
                    request.problem.title(), first->file.string()));
  }
  return decision;
}

}  // namespace semtune::core
