#include "space/searcher.hpp"
#include "space/strategy_lattice.hpp"

namespace semtune::core {
namespace {

// Presents the search that learns as a searcher of strategies.
class LearningSearcher final : public Searcher {
 public:
  LearningSearcher(const Space& space, std::vector<Strategy> first)
      : first_(std::move(first)), lattice_(space, first_), search_(lattice_.lattice(), 1) {
    for (const Strategy& strategy : first_) search_.take(lattice_.point_of(strategy));
  }

  [[nodiscard]] bool needs_times() const override { return true; }

  std::vector<Strategy> propose() override {
    if (!std::exchange(has_started_, true)) return first_;
    // Seeds teach more than blind points would, so it waits for some of theirs.
    if (first_.size() > 8 && observed_ < 4) return {};
    const std::optional<Point> point = search_.next();
    return point ? std::vector{lattice_.strategy_at(*point)} : std::vector<Strategy>();
  }

  void observe(const Observation& observation) override {
    ++observed_;
    search_.observe(lattice_.point_of(observation.strategy), observation.time_us);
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
      return std::pair(std::ranges::find(first_, strategy) - first_.begin(),
                       lattice_.point_of(strategy));
    });
    return best;
  }

 private:
  std::vector<Strategy> first_;
  StrategyLattice lattice_;
  ModelSearch search_;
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
