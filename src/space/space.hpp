#pragma once

#include <optional>
#include <vector>

#include "kinds/source.hpp"
#include "space/pin.hpp"

namespace semtune::core {

// Says what a caller has ruled out.
struct Restriction {
  std::optional<Pin> pin;
  bool reproducible = false;
};

// Holds the strategies that may run one problem on one target. It must not outlive the problem.
class Space {
 public:
  Space(const Problem& problem, Target target, Restriction restriction = {});

  // Those of the problem's families that apply, in the order of preference that settles ties.
  [[nodiscard]] const std::vector<const Family*>& families() const { return families_; }

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const std::optional<Pin>& pin() const { return restriction_.pin; }

  // Says why the strategy cannot run, or is ruled out.
  [[nodiscard]] Refusal refuse(const Strategy& strategy) const;

  // These two throw SEMTUNE_BAD_PIN, with the reason, if the strategy cannot run.
  [[nodiscard]] Schedule schedule(const Strategy& strategy) const;
  [[nodiscard]] Candidate candidate(const Strategy& strategy) const;
  [[nodiscard]] std::string source_hash(const Strategy& strategy) const;

  // Gives each family's distinct seeds that are not refused, with the best guess first. Throws,
  // with the reason, if there is none at all.
  [[nodiscard]] std::vector<std::vector<Strategy>> seeds(bool exhaustive) const;
  // Gives one family's seeds as its file has them. They may repeat, or be refused.
  [[nodiscard]] std::vector<Seed> seeds_of(const Family& family, bool exhaustive) const;
  // Draws strategies from a family that has no seeds, as far as the pin leaves them open.
  [[nodiscard]] std::vector<Strategy> sample(const Family& family, std::size_t count) const;
  // This reads no seed, since a hit has no time for that.
  [[nodiscard]] std::string hash_of_seeds() const;

  // An exact pin's strategy, or else the default as far as the pin leaves it, or the first seed if
  // that does not fit. It runs when nothing is timed.
  [[nodiscard]] Strategy untimed_strategy() const;

 private:
  [[nodiscard]] SourceParts parts_of(const Strategy& strategy) const;
  [[nodiscard]] Refusal refuse_family(const Family& family) const;
  [[nodiscard]] Refusal refuse_to_run(const Strategy& strategy) const;
  [[nodiscard]] Facts facts_for(const Family& family, bool exhaustive) const;
  [[nodiscard]] std::vector<Strategy> allowed_among(const std::vector<Strategy>& strategies,
                                                    Refusal& last) const;

  const Problem& problem_;
  Target target_;
  Restriction restriction_;
  std::vector<const Family*> families_;
};

}  // namespace semtune::core
