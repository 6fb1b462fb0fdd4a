#include "tuner/stored.hpp"

#include "cache/search_log.hpp"
#include "tuner/memory.hpp"
#include "tuner/wrong_kernels.hpp"

namespace semtune::core {
namespace {

bool was_wrong(const Request& request, const Context& context, const Decision& decision) {
  return !decision.binary.code.empty() &&
         earlier_fault(request, context, decision.binary, decision.entry.schedule);
}

std::optional<StoredEntry> usable_entry(const Context& context, const Key& key,
                                        std::optional<Effort> effort) {
  std::optional<StoredEntry> stored = context.store.find(key, effort);
  if (!stored) return std::nullopt;
  const bool refused = !context.unusable_entries.empty() &&
                       context.unusable_entries.contains(hash_of(entry_text(stored->entry)));
  return refused ? std::nullopt : stored;
}

void ignore_entry(Context& context, const Decision& stored, const Error& error) {
  context.log.warn(fmt::format("ignoring {}: {}",
                               stored.file.empty() ? stored.entry.strategy : stored.file.string(),
                               trim(error.what())));
  context.unusable_entries.insert(hash_of(entry_text(stored.entry)));
}

// Throws unless the entry's strategy can run.
std::pair<Space, Strategy> place_of(const Problem& problem, const Target& target,
                                    const Entry& entry) {
  Strategy strategy = parse_strategy(entry.strategy, problem.own_family());
  Restriction restriction{.reproducible = entry.key.reproducible};
  for (const Pin& pin : parse_pins(entry.key.pin, problem.own_family())) restriction.pin = pin;
  Space space(problem, target, restriction);
  if (const Refusal reason = space.refuse(strategy); !reason.empty())
    fail(SEMTUNE_BAD_PIN, "its strategy is refused: {}", reason);
  if (space.schedule(strategy) != entry.schedule)
    fail(SEMTUNE_BAD_PIN, "its schedule does not suit its strategy");
  return {std::move(space), std::move(strategy)};
}

// The binary is empty if no cache has it.
std::optional<Decision> with_its_binary(const Request& request, Context& context,
                                        StoredEntry stored) {
  Decision decision{.entry = std::move(stored.entry), .file = std::move(stored.file)};
  const Entry& entry = decision.entry;
  try {
    const auto [space, strategy] = place_of(request.problem, context.target(), entry);
    auto binary = context.store.find_binary(context.target(), entry.binary, entry.code_hash);
    if (binary && binary->source_hash == space.source_hash(strategy))
      decision.binary = std::move(*binary);
  } catch (const Error& error) {
    ignore_entry(context, decision, error);
    return std::nullopt;
  }
  return decision;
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
  entry.provisional = entry.provisional || verified.entry.provisional;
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
  const bool changed = !stored.has_passed();
  if (changed && (missing || context.builder.has_compiler())) {
    request.problem.check_source(context.build_tools(request));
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

// Verifies the decision unless it is known to be right, and gives nothing if it is not.
std::optional<Decision> if_right(const Request& request, Context& context, Decision known) try {
  // A function has no identity that could be stored, so any reference may be a new one.
  const bool has_users_reference = request.problem.reference_source == ReferenceSource::caller;
  if (has_users_reference || !known.has_passed() || was_wrong(request, context, known))
    verify_stored(request, context, known);
  return known;
} catch (const NoKernelWorks& error) {
  if (request.settings.mode == Mode::load_only || !context.builder.has_compiler()) throw;
  ignore_entry(context, known, error);
  return std::nullopt;
}

std::optional<Decision> load_stored(const Request& request, Context& context, const Key& key,
                                    StoredEntry stored) {
  std::optional<Decision> known = with_its_binary(request, context, std::move(stored));
  if (known) known = if_right(request, context, std::move(*known));
  if (known && known->has_passed()) remember_decision(request, context, key, *known, false);
  return known;
}

}  // namespace

Candidate candidate_of(const Problem& problem, const Target& target, const Entry& entry) {
  const auto [space, strategy] = place_of(problem, target, entry);
  return space.candidate(strategy);
}

std::optional<Decision> find_decision(const Request& request, Context& context, const Key& key,
                                      std::optional<Effort> effort) {
  std::optional<Decision> known = recall_decision(request, context, key, effort);
  if (known && !was_wrong(request, context, *known))
    return if_right(request, context, std::move(*known));
  std::optional<StoredEntry> stored = usable_entry(context, key, effort);
  return stored ? load_stored(request, context, key, std::move(*stored)) : std::nullopt;
}

std::optional<Decision> find_pinned_winner(const Request& request, Context& context,
                                           const Key& key) {
  for (StoredEntry& stored : context.store.list_for_problem(key)) {
    if (!stored.entry.timing || stored.entry.strategy != key.pin) continue;
    if (auto known = load_stored(request, context, key, std::move(stored))) return known;
  }
  return std::nullopt;
}

std::vector<Key> keys_at_other_sizes(const Request& request, const Context& context,
                                     const Key& key) {
  const Space space = request.space(context.target());
  std::vector<Key> keys;
  for (const auto& [entry, file] : context.store.list(name_prefix(key))) {
    if (!is_users_kernel(entry.key)) continue;
    const Key resized = with_sizes_of(entry.key, key);
    try {
      if (std::ranges::count(equivalent_keys(resized), entry.key) > 0 &&
          space.refuse(parse_strategy(entry.strategy, request.problem.own_family())).empty())
        keys.push_back(resized);
    } catch (const Error& error) {
      context.log.warn(fmt::format("ignoring {}: {}", file.string(), error.what()));
    }
  }
  return keys;
}

bool is_stored(const Context& context, const Key& key, std::optional<Effort> effort) {
  return usable_entry(context, key, effort).has_value();
}

Decision store_decision(const Request& request, Context& context, Decision decision) {
  const Entry& entry = decision.entry;
  if (!entry.provisional) decision.file = context.store.save(entry, decision.binary);
  if (entry.search && !decision.file.empty())
    SearchLog::remove(request.settings.cache_dir, entry.key, entry.search->subject);
  // A strategy that could not be verified is chosen again by the next call, which tries once more.
  if (decision.has_passed())
    remember_decision(request, context, entry.key, decision, entry.provisional);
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
