#include "space/space.hpp"

#include <algorithm>

#include "kinds/source.hpp"
#include "model/residency.hpp"
#include "space/seed_file.hpp"

namespace semtune::core {
namespace {

using Strategies = std::vector<Strategy>;

Refusal refuse_on_gpu(const Target& target, const Strategy& strategy, const Schedule& schedule) {
  if (schedule.threads > max_block_threads)
    return fmt::format("a block would have {} threads, and the limit is {}", schedule.threads,
                       max_block_threads);
  if (schedule.shared_bytes > target.max_shared_bytes) {
    return fmt::format("a block would need {} bytes of shared memory, and the limit is {}",
                       schedule.shared_bytes, target.max_shared_bytes);
  }
  const int most = most_occupancy(target, schedule);
  if (!strategy.knobs.contains("occupancy") || strategy["occupancy"] <= most) return {};
  return fmt::format("occupancy can be from 0 to {} for this block", most);
}

// Gives the family's defaults, and those with one knob at one of its lowest values. The seeds are
// what is fast, and for an operator with many fields all of that may be too large for the chip.
Strategies last_resorts_of(const Family& family) {
  if (family.sample) return {};
  Strategies list{make_strategy(family.name)};
  for (const Knob& knob : family.knobs) {
    list.push_back(make_strategy(family.name, {{knob.name, knob.least}}));
    if (knob.most > knob.least && !knob.power_of_two)
      list.push_back(make_strategy(family.name, {{knob.name, knob.least + 1}}));
  }
  return list;
}

}  // namespace

Space::Space(const Problem& problem, Target target, Restriction restriction)
    : problem_(problem), target_(std::move(target)), restriction_(std::move(restriction)) {
  for (const Family& family : *problem.families) {
    if (refuse_family(family).empty()) families_.push_back(&family);
  }
}

Refusal Space::refuse_family(const Family& family) const {
  if (family.is_wildcard()) return "it is no family that runs";
  if (!family.can_run_on(target_))
    return target_.is_gpu() ? "it runs only on the CPU" : "it runs only on a GPU";
  return family.refuse_problem ? family.refuse_problem(problem_, target_) : "";
}

Refusal Space::refuse_to_run(const Strategy& strategy) const {
  const auto family = std::ranges::find(*problem_.families, strategy.family, &Family::name);
  Refusal reason = family == problem_.families->end() ? "it runs another kind of operator"
                                                      : refuse_family(*family);
  if (!reason.empty())
    return fmt::format("the family {} does not apply: {}", strategy.family, reason);
  if (family->refuse_strategy) reason = family->refuse_strategy(problem_, target_, strategy);
  if (!reason.empty() || !target_.is_gpu() || problem_.is_raw) return reason;
  return refuse_on_gpu(target_, strategy, family->schedule(problem_, target_, strategy));
}

Refusal Space::refuse(const Strategy& strategy) const {
  if (Refusal reason = refuse_to_run(strategy); !reason.empty()) return reason;
  if (restriction_.pin && !restriction_.pin->allows(strategy))
    return "it is not what its pin allows";
  if (restriction_.reproducible && !keeps_common_order(problem_, strategy))
    return "reproducible=on rules it out, since it rounds differently";
  return {};
}

Schedule Space::schedule(const Strategy& strategy) const {
  if (const Refusal reason = refuse_to_run(strategy); !reason.empty())
    throw Error(SEMTUNE_BAD_PIN, reason);
  return family_of(strategy).schedule(problem_, target_, strategy);
}

SourceParts Space::parts_of(const Strategy& strategy) const {
  return {.file = family_of(strategy).file,
          .macros = problem_.operator_macros + problem_.parameter_macros,
          .knobs = strategy.knobs,
          .schedule = schedule(strategy)};
}

Candidate Space::candidate(const Strategy& strategy) const {
  if (const Family& family = family_of(strategy); family.source)
    return {strategy, schedule(strategy), family.source(problem_, target_, strategy)};
  const SourceParts parts = parts_of(strategy);
  return {strategy, parts.schedule, assemble_source(problem_, target_, parts)};
}

std::string Space::source_hash(const Strategy& strategy) const {
  return family_of(strategy).source ? hash_of(candidate(strategy).source)
                                    : hash_of_source(problem_, target_, parts_of(strategy));
}

Facts Space::facts_for(const Family& family, bool exhaustive) const {
  Facts facts = problem_.facts(target_);
  const Schedule usual = family.schedule(problem_, target_, make_strategy(problem_, family));
  facts.insert({{"arch=" + target_.arch, 1},
                {"gpu", target_.is_gpu()},
                {"wave_size", target_.wave_size},
                {"real_bytes", problem_.real_bytes()},
                {"one_block", 2 * usual.shared_bytes > target_.max_shared_bytes},
                {"exhaustive", exhaustive},
                {"reproducible", restriction_.reproducible}});
  for (const std::string& backend : words(Backend{})) facts[backend] = 0;
  facts[name_of(target_.backend)] = 1;
  return facts;
}

std::vector<Seed> Space::seeds_of(const Family& family, bool exhaustive) const {
  std::vector<Seed> seeds;
  if (family.sample) {
    seeds.push_back({.family = &family, .strategy = make_strategy(problem_, family)});
    for (Strategy& strategy : sample(family, exhaustive ? max_evaluations : 32))
      seeds.push_back({.family = &family, .strategy = std::move(strategy)});
    return seeds;
  }
  for (Seed& seed :
       seeds_in(seed_file_of(problem_, family), family, facts_for(family, exhaustive))) {
    if (family.fit && !family.fit(problem_, target_, seed)) continue;
    if (const int registers = seed.take("registers").value_or(0); registers > 0) {
      seed.strategy.knobs.at("occupancy") =
          occupancy_for(target_, family.schedule(problem_, target_, seed.strategy), registers);
    }
    if (!seed.aims.empty()) {
      fail(SEMTUNE_INTERNAL_ERROR, "line {} of the seeds of {}: '{}' is no knob and no aim",
           seed.line, family.name, seed.aims.begin()->first);
    }
    seeds.push_back(std::move(seed));
  }
  return seeds;
}

Strategies Space::sample(const Family& family, std::size_t count) const {
  const std::optional<Pin>& pin = restriction_.pin;
  return family.sample(problem_, target_, pin ? pin->fixed.knobs : std::map<std::string, int>(),
                       count);
}

Strategies Space::allowed_among(const Strategies& strategies, Refusal& last) const {
  Strategies allowed;
  for (Strategy strategy : strategies) {
    if (restriction_.pin) strategy = restriction_.pin->applied_to(strategy);
    if (Refusal reason = refuse(strategy); !reason.empty()) {
      last = std::move(reason);
    } else if (std::ranges::find(allowed, strategy) == allowed.end()) {
      allowed.push_back(std::move(strategy));
    }
  }
  return allowed;
}

std::vector<Strategies> Space::seeds(bool exhaustive) const {
  const std::optional<Pin>& pin = restriction_.pin;
  const bool names_family = pin && !pin->leaves_family_open();
  const std::vector wanted = names_family ? std::vector{&family_of(pin->fixed)} : families_;
  std::vector<Strategies> lists;
  Refusal refusal = "no family runs it there";
  for (const Family& family : *problem_.families) {
    if (family.can_run_on(target_) && !family.is_wildcard() && families_.empty())
      refusal = refuse_family(family);
  }
  for (const Family* family : wanted) {
    Strategies strategies;
    if (!(pin && pin->exact) && std::ranges::count(families_, family) > 0)
      std::ranges::transform(seeds_of(*family, exhaustive), std::back_inserter(strategies),
                             &Seed::strategy);
    // This comes last, so that the reason for refusing a pin is about the pin alone.
    if (names_family) strategies.push_back(pin->completed());
    lists.push_back(allowed_among(strategies, refusal));
  }
  if (std::ranges::all_of(lists, &Strategies::empty)) {
    Refusal unused;
    for (std::size_t n = 0; n < wanted.size(); ++n)
      lists[n] = allowed_among(last_resorts_of(*wanted[n]), unused);
  }
  if (std::ranges::all_of(lists, &Strategies::empty)) {
    if (!pin)
      fail(SEMTUNE_BAD_ARGUMENT, "{} does not fit {}: {}", problem_.title(), target_.arch, refusal);
    fail(SEMTUNE_BAD_PIN, "the pin '{}' cannot run {} on {}: {}", to_text(*pin), problem_.title(),
         target_.arch, refusal);
  }

  // A family may keep fewer seeds beside one that is known to be faster.
  Facts beside;
  for (const Family& family : *problem_.families) beside["beside_" + family.name] = 0;
  for (std::size_t n = 0; n < wanted.size(); ++n)
    beside["beside_" + wanted[n]->name] = static_cast<int>(!lists[n].empty());
  for (std::size_t n = 0; n < wanted.size() && !exhaustive; ++n) {
    Facts facts = facts_for(*wanted[n], exhaustive);
    facts.insert(beside.begin(), beside.end());
    const auto most = most_seeds_in(seed_file_of(problem_, *wanted[n]), *wanted[n], facts);
    if (most && *most < lists[n].size()) lists[n].resize(*most);
  }
  std::erase_if(lists, std::mem_fn(&Strategies::empty));
  return lists;
}

std::string Space::hash_of_seeds() const {
  std::string hashes;
  for (const Family* family : families_) hashes += hash_of(seed_file_of(problem_, *family));
  return hash_of(hashes);
}

Strategy Space::untimed_strategy() const {
  const std::optional<Pin>& pin = restriction_.pin;
  Strategy usual = problem_.default_strategy(target_);
  if (pin) usual = pin->leaves_family_open() ? pin->applied_to(usual) : pin->completed();
  return refuse(usual).empty() ? usual : seeds(false).front().front();
}

}  // namespace semtune::core
