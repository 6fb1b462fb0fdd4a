#include <cmath>

#include "space/searcher.hpp"
#include "space/strategy_lattice.hpp"
#include "support/deadline.hpp"

namespace semtune::core {
namespace {

// Each family has a search of its own. In a common one, a family whose defaults are good would keep
// out one that has more to gain from its knobs.
struct FamilySearch {
  FamilySearch(const Space& space, const Family& own, const std::vector<Strategy>& first)
      : family(own), lattice(space, own, first), search(lattice.lattice(), 1) {}

  // The next turn goes to the family that has had least of what it is due. That is its share, but
  // an eighth of it once the family takes twice the best time.
  [[nodiscard]] double turns_over_due(double best_of_all) const {
    const double behind = has_observed ? std::min(best_us, 2 * best_of_all) / best_of_all : 1;
    return (turns + 1) * (best_of_all < unlimited ? std::pow(behind, 3) : 1) / family.share;
  }

  const Family& family;
  StrategyLattice lattice;
  ModelSearch search;
  int turns = 0;
  bool has_observed = false;
  double best_us = unlimited;
};

// Presents the search that learns as a searcher of strategies.
class LearningSearcher final : public Searcher {
 public:
  LearningSearcher(const Space& space, std::vector<Strategy> first) : first_(std::move(first)) {
    for (const Family* family : space.families())
      families_.try_emplace(family->name, space, *family, first_);
    for (const Strategy& strategy : first_) {
      FamilySearch& own = families_.at(strategy.family);
      own.search.take(own.lattice.point_of(strategy));
    }
  }

  [[nodiscard]] bool needs_times() const override { return true; }

  std::vector<Strategy> propose() override {
    if (!std::exchange(has_started_, true)) return first_;
    // Seeds teach more than blind points would, so it waits for some of theirs.
    if (first_.size() > 8 && observed_ < 4) return {};
    const double best_us = times_.empty() ? unlimited : times_.begin()->first;
    std::multimap<double, FamilySearch*> in_turn;
    for (auto& [name, own] : families_) in_turn.emplace(own.turns_over_due(best_us), &own);
    for (const auto& [order, own] : in_turn) {
      if (const std::optional<Point> point = own->search.next()) {
        ++own->turns;
        return {own->lattice.strategy_at(*point)};
      }
    }
    return {};
  }

  void observe(const Observation& observation) override {
    ++observed_;
    FamilySearch& own = families_.at(observation.strategy.family);
    own.search.observe(own.lattice.point_of(observation.strategy), observation.time_us);
    own.has_observed = true;
    own.best_us = std::min(own.best_us, observation.time_us.value_or(unlimited));
    if (observation.time_us && !observation.repeats_another)
      times_.emplace(*observation.time_us, observation.strategy);
  }

  // A brief timing is rough, so all that are near the best go to the race. A tie there goes to the
  // first round, and then to the lowest values, whatever the order in which they were found.
  [[nodiscard]] std::vector<Strategy> finalists() const override {
    constexpr std::size_t most = 12;
    std::vector<Strategy> best;
    for (const auto& [time, strategy] : times_) {
      if (best.size() < most && time <= 1.25 * times_.begin()->first) best.push_back(strategy);
    }
    std::ranges::sort(best, {}, [&](const Strategy& strategy) {
      return std::tuple(std::ranges::find(first_, strategy) - first_.begin(), strategy.family,
                        families_.at(strategy.family).lattice.point_of(strategy));
    });
    return best;
  }

 private:
  std::vector<Strategy> first_;
  std::map<std::string, FamilySearch> families_;
  bool has_started_ = false;
  std::size_t observed_ = 0;
  std::multimap<double, Strategy> times_;
};

}  // namespace

std::unique_ptr<Searcher> make_learning_searcher(const Space& space, std::vector<Strategy> first) {
  std::vector<Strategy> allowed;
  for (Strategy& strategy : first) {
    if (space.refuse(strategy).empty() && std::ranges::count(allowed, strategy) == 0)
      allowed.push_back(std::move(strategy));
  }
  return std::make_unique<LearningSearcher>(space, std::move(allowed));
}

}  // namespace semtune::core
